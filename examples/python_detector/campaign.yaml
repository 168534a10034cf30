# A Python class as the detector. It runs on the graph too: --set engine.name=ros
detector:
  name: python
  class: camera_only:CameraOnly
  options: {max_distance: 30}
  sensors: [camera]
engine: {name: local}
