<?xml version="1.0" encoding="UTF-8"?>
<!-- An image, or three clouds, overflow Fast DDS's usual 512 kB of shared memory, and lost pieces are sent again only after a
     heartbeat, which is usually 3 s away. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>roomy</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="closecall" is_default_profile="true">
    <rtps><userTransports><transport_id>roomy</transport_id></userTransports></rtps>
  </participant>
  <data_writer profile_name="closecall" is_default_profile="true">
    <times><heartbeat_period><sec>0</sec><nanosec>100000000</nanosec></heartbeat_period></times>
  </data_writer>
</profiles>
