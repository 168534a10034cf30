<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <!-- The range LOCALHOST adds a transport that would listen on every interface. This one takes each port before it.
       That one also calls only the first 32 processes of a domain, so the later ones of a large stack would never meet. -->
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>loopback</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>100</maxInitialPeersRange>
      <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <!-- By default, a node that misses an announcement or a kept message while it starts gets the next chance 3 s later. -->
  <participant profile_name="closecall" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>loopback</transport_id></userTransports>
      <builtin><discovery_config><initialAnnouncements>
        <count>15</count>
        <period><sec>0</sec><nanosec>100000000</nanosec></period>
      </initialAnnouncements></discovery_config></builtin>
    </rtps>
  </participant>
  <data_writer profile_name="closecall" is_default_profile="true">
    <times><heartbeat_period><sec>0</sec><nanosec>200000000</nanosec></heartbeat_period></times>
  </data_writer>
</profiles>
