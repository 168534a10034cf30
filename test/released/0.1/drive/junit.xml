<?xml version="1.0" encoding="utf-8"?>
<testsuites name="closecall" time="0.084" tests="3" failures="2" errors="0">
  <testsuite name="intersection" time="0.084" tests="3" failures="2" errors="0">
    <properties>
      <property name="label" value="" />
      <property name="format" value="1" />
      <property name="finished" value="True" />
      <property name="runs" value="3" />
      <property name="failures" value="2" />
      <property name="errors" value="0" />
      <property name="retried" value="0" />
      <property name="wall_seconds" value="0.0838922340000181" />
      <property name="simulated_seconds" value="44.1" />
      <property name="method" value="table" />
      <property name="bags" value="0" />
      <property name="distinct_failures" value="1" />
    </properties>
    <testcase classname="intersection" name="run 0: step=0" />
    <testcase classname="intersection" name="run 1: step=1">
      <failure message="MINOR: ego cuts off car1: it is on car1's connector at 8.16 s, and car1 is off ego's at 8.96 s. car1 has priority by arrive(car1) at 1.67 s and enter(ego) at 6.24 s">clearance=3.8906 margin=-1 exit_time=11.4415 contact=0 goal=0 limits=0 stop=0 inside=0 right=0 left=0 turner=0 minor=1 committed=0
closecall replay drive 1</failure>
    </testcase>
    <testcase classname="intersection" name="run 2: step=2">
      <failure message="MINOR: ego cuts off car1: it is on car1's connector at 8.16 s, and car1 is off ego's at 8.96 s. car1 has priority by arrive(car1) at 1.67 s and enter(ego) at 6.24 s">clearance=3.8906 margin=-1 exit_time=11.4415 contact=0 goal=0 limits=0 stop=0 inside=0 right=0 left=0 turner=0 minor=1 committed=0
closecall replay drive 2</failure>
    </testcase>
    <system-out>Finished: 3 runs, 2 failures, 0 errors.
The other cars never react. A driver does, so it may fail one step and pass a later one.
The autopilot is a model of CARLA's: these results say nothing about CARLA's own.</system-out>
  </testsuite>
</testsuites>
