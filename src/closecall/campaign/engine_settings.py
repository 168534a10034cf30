"""The `engine` key of a campaign."""

from typing import Annotated, Literal

from pydantic import Field

from closecall.campaign.workers import Workers
from closecall.scene.stack import TOPIC, Topic
from closecall.settings import Settings, named


class EngineSettings(Settings):
    stop_after_errors: int = Field(20, ge=1, description="Errored runs in a row that end the campaign")


class Local(EngineSettings):
    name: Literal["local"]
    timeout: float = Field(20, ge=1, description="Wall seconds that one call of your detector or scene may take")


class GraphSettings(EngineSettings):
    domain: int | None = Field(None, ge=0, le=232, description="The ROS domain; by default one that is free")
    discovery: Literal["localhost", "environment"] = Field(
        "localhost", description="`environment` leaves the shell's ROS network settings as they are"
    )
    namespace: str | None = Field(None, pattern=TOPIC)
    remap: dict[Topic, Topic] = Field(default_factory=dict)
    timeout: float = Field(20, ge=1, description="Wall seconds for which a node may give no sign of life")
    retries: int = Field(2, ge=0, le=10)

    def for_trial(self) -> "Ros":
        """One graph beside this process, which can then look it over. One try tells as much as three."""
        return Ros(**{name: getattr(self, name) for name in GraphSettings.model_fields} | {"retries": 0})


class Ros(GraphSettings):
    name: Literal["ros"] = "ros"


class Ray(GraphSettings):
    name: Literal["ray"]
    address: str | None = Field(None, min_length=1, description="Of your cluster; by default Ray starts here")
    workers: Workers = None
    each: Literal["ros", "local"] | None = Field(None, description="A worker's engine; ros where ROS is installed")


AnyEngine = Annotated[Ros | Local | Ray, Field(discriminator="name"), named("ros")]
