<?xml version="1.0" encoding="utf-8"?>
<testsuites name="closecall" time="1.791" tests="30" failures="3" errors="0">
  <testsuite name="pedestrian_crossing" time="1.791" tests="30" failures="3" errors="0">
    <properties>
      <property name="label" value="" />
      <property name="format" value="1" />
      <property name="finished" value="True" />
      <property name="runs" value="30" />
      <property name="failures" value="3" />
      <property name="errors" value="0" />
      <property name="retried" value="0" />
      <property name="wall_seconds" value="1.7905238020000525" />
      <property name="simulated_seconds" value="102.8" />
      <property name="method" value="nsga2" />
      <property name="bags" value="3" />
      <property name="collisions" value="3" />
      <property name="false_alarms" value="1" />
      <property name="needed_no_braking" value="19" />
      <property name="too_many_false_alarms" value="False" />
      <property name="avoidable" value="0" />
      <property name="unavoidable" value="3" />
      <property name="avoidability_unknown" value="0" />
      <property name="distinct_failures" value="2" />
    </properties>
    <testcase classname="pedestrian_crossing" name="run 0: ped_x=53.2684 ped_y=-2.64397 ped_orient=57.2992 ped_speed=4.7946 car_speed=8.48395" />
    <testcase classname="pedestrian_crossing" name="run 1: ped_x=47.5162 ped_y=-4.23987 ped_orient=89.1039 ped_speed=3.19837 car_speed=1.66142" />
    <testcase classname="pedestrian_crossing" name="run 2: ped_x=68.9784 ped_y=-8.00414 ped_orient=79.5678 ped_speed=4.15371 car_speed=8.27668" />
    <testcase classname="pedestrian_crossing" name="run 3: ped_x=49.4774 ped_y=-13.2575 ped_orient=88.3736 ped_speed=1.81382 car_speed=7.29552" />
    <testcase classname="pedestrian_crossing" name="run 4: ped_x=68.7737 ped_y=-11.3547 ped_orient=98.2229 ped_speed=4.92295 car_speed=24.0798" />
    <testcase classname="pedestrian_crossing" name="run 5: ped_x=67.1113 ped_y=-7.96405 ped_orient=73.2269 ped_speed=1.64261 car_speed=24.2782" />
    <testcase classname="pedestrian_crossing" name="run 6: ped_x=53.5445 ped_y=-13.4937 ped_orient=114.819 ped_speed=4.10673 car_speed=15.7121" />
    <testcase classname="pedestrian_crossing" name="run 7: ped_x=79.6244 ped_y=-14.4853 ped_orient=103.431 ped_speed=2.83734 car_speed=2.49639" />
    <testcase classname="pedestrian_crossing" name="run 8: ped_x=61.6863 ped_y=-3.91577 ped_orient=111.153 ped_speed=2.04039 car_speed=21.1572" />
    <testcase classname="pedestrian_crossing" name="run 9: ped_x=53.1172 ped_y=-8.35844 ped_orient=130.364 ped_speed=1.59169 car_speed=20.671" />
    <testcase classname="pedestrian_crossing" name="run 10: ped_x=33.6033 ped_y=-3.23497 ped_orient=42.0193 ped_speed=2.21404 car_speed=24.9766">
      <failure message="margin=-0.506371 impact_speed=17.9488">min_dist=0.838356 min_ttc=0 min_dist_awa=0.584263 margin=-0.506371 detection=1 collision=1 impact_speed=17.9488 reported_ttc=0 warning_time=1.28785 braked=1 false_alarm=0 avoidable=0
closecall replay search 10</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 11: ped_x=37.0395 ped_y=-3.96242 ped_orient=112.682 ped_speed=4.22414 car_speed=16.1276" />
    <testcase classname="pedestrian_crossing" name="run 12: ped_x=43.5753 ped_y=-5.10975 ped_orient=43.1781 ped_speed=2.78725 car_speed=9.92451" />
    <testcase classname="pedestrian_crossing" name="run 13: ped_x=51.0098 ped_y=-13.3409 ped_orient=66.7008 ped_speed=3.24821 car_speed=10.3065" />
    <testcase classname="pedestrian_crossing" name="run 14: ped_x=71.4577 ped_y=-7.13322 ped_orient=143.352 ped_speed=3.92944 car_speed=15.4438" />
    <testcase classname="pedestrian_crossing" name="run 15: ped_x=53.3868 ped_y=-13.3615 ped_orient=73.456 ped_speed=3.87134 car_speed=15.8415" />
    <testcase classname="pedestrian_crossing" name="run 16: ped_x=67.8929 ped_y=-11.5251 ped_orient=116.247 ped_speed=4.1 car_speed=16.0086" />
    <testcase classname="pedestrian_crossing" name="run 17: ped_x=49.3051 ped_y=-13.239 ped_orient=79.2807 ped_speed=1.7966 car_speed=7.27235" />
    <testcase classname="pedestrian_crossing" name="run 18: ped_x=53.1186 ped_y=-2.63265 ped_orient=128.773 ped_speed=4.99233 car_speed=20.4655" />
    <testcase classname="pedestrian_crossing" name="run 19: ped_x=55.945 ped_y=-3.32417 ped_orient=81.9605 ped_speed=2.75728 car_speed=25" />
    <testcase classname="pedestrian_crossing" name="run 20: ped_x=54.0518 ped_y=-13.5817 ped_orient=115.177 ped_speed=4.12087 car_speed=23.7604" />
    <testcase classname="pedestrian_crossing" name="run 21: ped_x=53.5298 ped_y=-13.4964 ped_orient=114.107 ped_speed=4.09264 car_speed=7.89499" />
    <testcase classname="pedestrian_crossing" name="run 22: ped_x=34.9866 ped_y=-3.32739 ped_orient=73.0885 ped_speed=2.213 car_speed=24.9899">
      <failure message="margin=-1.19448 impact_speed=17.4503">min_dist=0.110946 min_ttc=0 min_dist_awa=0 margin=-1.19448 detection=1 collision=1 impact_speed=17.4503 reported_ttc=0 warning_time=1.30182 braked=1 false_alarm=0 avoidable=0
closecall replay search 22</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 23: ped_x=50.6504 ped_y=-11.8144 ped_orient=146.386 ped_speed=2.01919 car_speed=5.72993" />
    <testcase classname="pedestrian_crossing" name="run 24: ped_x=37.9456 ped_y=-2 ped_orient=40 ped_speed=1.97693 car_speed=24.5978">
      <failure message="margin=-0.723966 impact_speed=13.5751">min_dist=0.617611 min_ttc=0 min_dist_awa=0 margin=-0.723966 detection=1 collision=1 impact_speed=13.5751 reported_ttc=0 warning_time=1.68722 braked=1 false_alarm=0 avoidable=0
closecall replay search 24</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 25: ped_x=63.4757 ped_y=-8.78803 ped_orient=74.5271 ped_speed=1.51211 car_speed=19.6798" />
    <testcase classname="pedestrian_crossing" name="run 26: ped_x=49.492 ped_y=-13.2548 ped_orient=89.0857 ped_speed=1.82791 car_speed=15.1126" />
    <testcase classname="pedestrian_crossing" name="run 27: ped_x=65.7281 ped_y=-7.87164 ped_orient=42.1869 ped_speed=1.64365 car_speed=24.253" />
    <testcase classname="pedestrian_crossing" name="run 28: ped_x=71.2212 ped_y=-7.55953 ped_orient=86.9547 ped_speed=3.82924 car_speed=15.1302" />
    <testcase classname="pedestrian_crossing" name="run 29: ped_x=67.8942 ped_y=-11.104 ped_orient=127.671 ped_speed=3.9797 car_speed=19.4567" />
    <system-out>Finished: 30 runs, 3 failures, 0 errors, 1 false alarm.
A search seeks failures out, so their share is no probability, and no measure to compare stacks by.
With perfect perception: 0 avoided, 3 not.
A run fails on contact while the car moves.</system-out>
  </testsuite>
</testsuites>
