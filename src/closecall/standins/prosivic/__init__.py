"""Stands in for Pro-SiVIC with the study's scene loaded. Its sample types and reply texts are our own."""

from closecall.standins.faults import COMMON

FAULTS = {
    **COMMON,
    "lose-sample": "one of the pedestrian's samples is never sent",
    "repeat-sample": "every sample of the observers is sent again, a period later",
    "alter-sample": "one sample is sent twice, with different positions",
    "garble": "one reply is neither OK nor NOK",
}
