# The crossing scene in Pro-SiVIC, with the reference detector and brakes. See docs/prosivic.md.
# To rehearse without Pro-SiVIC: --set simulator.stand_in=true
scene: pedestrian_crossing
simulator:
  name: prosivic
  host: 127.0.0.1
  port: 4444
  script: prescan_repl_minimal.script
  # `closecall doctor` lists the topics and fields of your installation. These are the stand-in's.
  topics:
    car: {topic: ego_car_obs/car_obs, x: position.x, y: position.y, heading: angle.z, speed: speed}
    pedestrian: {topic: ped_obs, x: position.x, y: position.y, heading: angle.z, speed: speed}
    radar: {topic: radar/radar}
    camera: {topic: dashcam/cam}
sensors:
  radar: {rate: 10}
  camera: {image_width: 500, image_height: 375}
detector: {name: reference}
brakes: {name: reference}
method: {name: nsga2, population_size: 10}
budget: {runs: 100}
seed: 1
