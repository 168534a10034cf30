<?xml version="1.0" encoding="UTF-8"?>
<!-- loopback.xml and roomy.xml together, which give the reasons: a profile cannot include another. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>roomy</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>loopback</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>100</maxInitialPeersRange>
      <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="closecall" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>roomy</transport_id><transport_id>loopback</transport_id></userTransports>
      <builtin><discovery_config><initialAnnouncements>
        <count>15</count>
        <period><sec>0</sec><nanosec>100000000</nanosec></period>
      </initialAnnouncements></discovery_config></builtin>
    </rtps>
  </participant>
  <data_writer profile_name="closecall" is_default_profile="true">
    <times><heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod></times>
  </data_writer>
</profiles>
