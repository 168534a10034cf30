"""A limit on the failure probability that is given beside a campaign, as `--max-probability` is."""

from pydantic import ValidationError

from closecall.campaign.settings import Campaign
from closecall.errors import BadInput
from closecall.methods.settings import Estimate
from closecall.settings import explain


def with_limit(campaign: Campaign, max_probability: float | str | None) -> Campaign:
    """The campaign with this in place of its own `method.max_probability`, or as it is if none is given."""
    if max_probability is None:
        return campaign
    if not isinstance(campaign.method, Estimate):
        raise BadInput(
            f"a limit on the failure probability needs an estimate, but this campaign's method is "
            f"{campaign.method.name}. Use `method: estimate`, with a distribution for each input"
        )
    try:
        method = Estimate.model_validate(campaign.method.model_dump() | {"max_probability": max_probability})
    except ValidationError as error:
        raise BadInput(explain(error)) from None
    return campaign.model_copy(update={"method": method})
