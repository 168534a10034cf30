<?xml version="1.0" encoding="UTF-8"?>
<!-- By default, a node that misses an announcement or a kept message while it starts gets the next chance 3 s later. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="closecall" is_default_profile="true">
    <rtps><builtin><discovery_config><initialAnnouncements>
      <count>15</count>
      <period><sec>0</sec><nanosec>100000000</nanosec></period>
    </initialAnnouncements></discovery_config></builtin></rtps>
  </participant>
  <data_writer profile_name="closecall" is_default_profile="true">
    <times><heartbeatPeriod><sec>0</sec><nanosec>200000000</nanosec></heartbeatPeriod></times>
  </data_writer>
</profiles>
