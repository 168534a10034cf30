"""The two ways in which a job goes wrong. Each message names its cause and is shown as it is."""


class BadInput(ValueError):
    """Something that the user gave cannot be used. Exit status 2."""


class CannotFinish(RuntimeError):
    """The input was fine, but the job could not be completed. Exit status 3."""
