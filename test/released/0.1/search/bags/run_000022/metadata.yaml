{
  "rosbag2_bagfile_information": {
    "version": 8,
    "storage_identifier": "mcap",
    "starting_time": {
      "nanoseconds_since_epoch": 270000000000
    },
    "duration": {
      "nanoseconds": 1900000000
    },
    "message_count": 314,
    "topics_with_message_count": [
      {
        "topic_metadata": {
          "name": "/scenario",
          "type": "closecall_msgs/msg/Scenario",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 1
      },
      {
        "topic_metadata": {
          "name": "/outcome",
          "type": "closecall_msgs/msg/Outcome",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 1
      },
      {
        "topic_metadata": {
          "name": "/ground_truth",
          "type": "closecall_msgs/msg/GroundTruth",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 39
      },
      {
        "topic_metadata": {
          "name": "/sensors/radar/objects",
          "type": "closecall_msgs/msg/ObjectList",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 39
      },
      {
        "topic_metadata": {
          "name": "/sensors/camera/objects",
          "type": "closecall_msgs/msg/ObjectList",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 39
      },
      {
        "topic_metadata": {
          "name": "/detections",
          "type": "closecall_msgs/msg/Detections",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 39
      },
      {
        "topic_metadata": {
          "name": "/control",
          "type": "closecall_msgs/msg/Control",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 39
      },
      {
        "topic_metadata": {
          "name": "/clock",
          "type": "rosgraph_msgs/msg/Clock",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 39
      },
      {
        "topic_metadata": {
          "name": "/odometry",
          "type": "nav_msgs/msg/Odometry",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 39
      },
      {
        "topic_metadata": {
          "name": "/markers",
          "type": "visualization_msgs/msg/MarkerArray",
          "serialization_format": "cdr",
          "offered_qos_profiles": "",
          "type_description_hash": ""
        },
        "message_count": 39
      }
    ],
    "compression_format": "",
    "compression_mode": "",
    "relative_file_paths": [
      "run_000022_0.mcap"
    ],
    "files": [
      {
        "path": "run_000022_0.mcap",
        "starting_time": {
          "nanoseconds_since_epoch": 270000000000
        },
        "duration": {
          "nanoseconds": 1900000000
        },
        "message_count": 314
      }
    ],
    "custom_data": {},
    "ros_distro": "jazzy"
  }
}