"""The workers of the Ray engine, and what keeps them apart."""

from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag, ValidationError

from closecall.settings import Settings, Source, at, explain, suggest

MAX_WORKERS = 1000
ADDRESS_KEYS = ("host", "port", "domain", "restart_command")  # no other key may differ, or results would


class Worker(Settings):
    simulator: dict[str, Any] = Field(default_factory=dict, description="The keys that give its simulator's address")
    domain: int | None = Field(None, ge=0, le=232, description="Its ROS domain; by default one that is free")
    resources: dict[str, Annotated[float, Field(ge=0)]] = Field(
        default_factory=dict, description="What it reserves of a cluster, and so where it runs; by default one CPU"
    )

    def own(self, simulator: Any, place: str = "") -> Any:
        """The campaign's simulator at this worker's address."""
        if not self.simulator:
            return simulator
        given = {key.lower(): value for key, value in self.simulator.items()}
        known = [key for key in ADDRESS_KEYS if hasattr(simulator, key)]
        for key in given.keys() - known:
            raise at(f"{place}.simulator.{key}", f"is no part of an address; {suggest(key, known)}")
        try:
            return simulator.model_validate(simulator.model_dump(by_alias=True) | given, context=Source(stored=True))
        except ValidationError as error:
            raise at(f"{place}.simulator", explain(error)) from None


Workers = Annotated[
    Annotated[int, Field(ge=1, le=MAX_WORKERS), Tag("count")]
    | Annotated[list[Worker], Field(min_length=1, max_length=MAX_WORKERS), Tag("list")]
    | Annotated[None, Tag("default")],
    Discriminator(lambda given: "list" if isinstance(given, list) else "default" if given is None else "count"),
]


def refuse_sharing(workers: list[Worker], simulator: Any, *, domain: int | None, meets_outsiders: bool) -> None:
    """Two workers on one simulator, or in one domain, would take each other's messages for their own."""
    taken = set()
    for index, worker in enumerate(workers):
        place, claims = f"engine.workers.{index}", list[tuple[str, Any]]()
        own = worker.own(simulator, place)
        machine = frozenset(worker.resources.keys() - {"CPU", "GPU"})  # a named resource stands for a machine
        if (own_domain := domain if worker.domain is None else worker.domain) is not None or meets_outsiders:
            claims.append(("a ROS domain", (own_domain, machine)))
        if hasattr(own, "port") and (own.stand_in is not True or own.restart_command):
            is_loopback = own.host == "localhost" or own.host.startswith("127.")
            claims.append(("a simulator address", (machine if is_loopback else own.host, own.port)))
            claims.append(("a simulator.domain", own.domain))
        for claim in claims:
            if claim in taken:
                raise at(place, f"each worker needs {claim[0]} of its own: list them, as docs/scaling.md shows")
            taken.add(claim)
