<?xml version="1.0" encoding="utf-8"?>
<testsuites name="closecall" time="0.583" tests="300" failures="27" errors="0">
  <testsuite name="pedestrian_crossing" time="0.583" tests="300" failures="27" errors="0">
    <properties>
      <property name="label" value="" />
      <property name="format" value="1" />
      <property name="finished" value="True" />
      <property name="runs" value="300" />
      <property name="failures" value="27" />
      <property name="errors" value="0" />
      <property name="retried" value="0" />
      <property name="wall_seconds" value="0.5830402840000488" />
      <property name="simulated_seconds" value="1091.55" />
      <property name="method" value="estimate" />
      <property name="bags" value="0" />
      <property name="collisions" value="27" />
      <property name="false_alarms" value="7" />
      <property name="needed_no_braking" value="85" />
      <property name="too_many_false_alarms" value="False" />
      <property name="avoidable" value="23" />
      <property name="unavoidable" value="4" />
      <property name="avoidability_unknown" value="0" />
      <property name="distinct_failures" value="17" />
      <property name="probability" value="0.019870021128034245" />
    </properties>
    <testcase classname="pedestrian_crossing" name="run 0: ped_x=38.9446 ped_y=-6.39751 ped_orient=89.555 ped_speed=1.7683 car_speed=15.5419">
      <failure message="margin=-0.367585 impact_speed=5.70203">min_dist=1.32881 min_ttc=0 min_dist_awa=1.97132 margin=-0.367585 detection=1 collision=1 impact_speed=5.70203 reported_ttc=0.0127106 warning_time=2.73936 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 0</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 1: ped_x=41.3276 ped_y=-4.88026 ped_orient=91.9593 ped_speed=3.67965 car_speed=13.5313" />
    <testcase classname="pedestrian_crossing" name="run 2: ped_x=41.3801 ped_y=-6.98955 ped_orient=81.7624 ped_speed=1.68718 car_speed=17.2857" />
    <testcase classname="pedestrian_crossing" name="run 3: ped_x=50.7665 ped_y=-6.01449 ped_orient=84.2894 ped_speed=1.48933 car_speed=16.9622" />
    <testcase classname="pedestrian_crossing" name="run 4: ped_x=54.6657 ped_y=-3.65453 ped_orient=99.9428 ped_speed=1.33613 car_speed=15.3782" />
    <testcase classname="pedestrian_crossing" name="run 5: ped_x=32.3269 ped_y=-5.12214 ped_orient=101.716 ped_speed=1.52746 car_speed=11.6051" />
    <testcase classname="pedestrian_crossing" name="run 6: ped_x=45.2113 ped_y=-6.64318 ped_orient=73.5601 ped_speed=1.36844 car_speed=13.9942" />
    <testcase classname="pedestrian_crossing" name="run 7: ped_x=37.7497 ped_y=-3.78192 ped_orient=72.1337 ped_speed=1.21275 car_speed=14.9868" />
    <testcase classname="pedestrian_crossing" name="run 8: ped_x=55.5534 ped_y=-4.1251 ped_orient=94.0225 ped_speed=1.57941 car_speed=14.1619" />
    <testcase classname="pedestrian_crossing" name="run 9: ped_x=51.6441 ped_y=-7.21104 ped_orient=47.5876 ped_speed=1.71345 car_speed=14.6115" />
    <testcase classname="pedestrian_crossing" name="run 10: ped_x=56.934 ped_y=-7.51904 ped_orient=88.1046 ped_speed=1.21464 car_speed=10.4872" />
    <testcase classname="pedestrian_crossing" name="run 11: ped_x=43.9082 ped_y=-5.9154 ped_orient=75.3051 ped_speed=1.60012 car_speed=19.7687" />
    <testcase classname="pedestrian_crossing" name="run 12: ped_x=42.7842 ped_y=-7.38767 ped_orient=115.06 ped_speed=1.46173 car_speed=9.58042" />
    <testcase classname="pedestrian_crossing" name="run 13: ped_x=58.4471 ped_y=-5.77992 ped_orient=67.4187 ped_speed=2.26277 car_speed=18.4922" />
    <testcase classname="pedestrian_crossing" name="run 14: ped_x=42.795 ped_y=-5.27453 ped_orient=80.0488 ped_speed=1.35433 car_speed=17.5988" />
    <testcase classname="pedestrian_crossing" name="run 15: ped_x=49.0721 ped_y=-6.29655 ped_orient=91.4099 ped_speed=1.86579 car_speed=16.3575" />
    <testcase classname="pedestrian_crossing" name="run 16: ped_x=53.0402 ped_y=-6.42797 ped_orient=92.5947 ped_speed=1.43042 car_speed=9.26841" />
    <testcase classname="pedestrian_crossing" name="run 17: ped_x=36.2266 ped_y=-4.5972 ped_orient=132.034 ped_speed=1.44245 car_speed=15.8061" />
    <testcase classname="pedestrian_crossing" name="run 18: ped_x=37.0788 ped_y=-6.52972 ped_orient=90.2695 ped_speed=1.43311 car_speed=12.7437" />
    <testcase classname="pedestrian_crossing" name="run 19: ped_x=32.9824 ped_y=-5.38827 ped_orient=89.8161 ped_speed=1.57164 car_speed=15.0718">
      <failure message="margin=-0.673342 impact_speed=3.42748">min_dist=0.79623 min_ttc=0 min_dist_awa=1.82219 margin=-0.673342 detection=1 collision=1 impact_speed=3.42748 reported_ttc=0.00883962 warning_time=2.51491 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 19</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 20: ped_x=58.3263 ped_y=-4.8043 ped_orient=67.2649 ped_speed=1.61878 car_speed=15.7229" />
    <testcase classname="pedestrian_crossing" name="run 21: ped_x=42.9469 ped_y=-6.06598 ped_orient=75.5411 ped_speed=1.78644 car_speed=13.1774" />
    <testcase classname="pedestrian_crossing" name="run 22: ped_x=37.4327 ped_y=-6.90122 ped_orient=74.959 ped_speed=1.36219 car_speed=11.7694" />
    <testcase classname="pedestrian_crossing" name="run 23: ped_x=61.1102 ped_y=-4.60569 ped_orient=78.2369 ped_speed=1.58005 car_speed=11.0719" />
    <testcase classname="pedestrian_crossing" name="run 24: ped_x=41.6659 ped_y=-5.3217 ped_orient=99.8842 ped_speed=1.78623 car_speed=16.7359" />
    <testcase classname="pedestrian_crossing" name="run 25: ped_x=41.0013 ped_y=-4.15984 ped_orient=98.2203 ped_speed=1.2348 car_speed=17.1" />
    <testcase classname="pedestrian_crossing" name="run 26: ped_x=28.4359 ped_y=-5.22925 ped_orient=107.47 ped_speed=1.63289 car_speed=13.9912" />
    <testcase classname="pedestrian_crossing" name="run 27: ped_x=72.0619 ped_y=-8.57022 ped_orient=90.9152 ped_speed=1.42745 car_speed=11.7168" />
    <testcase classname="pedestrian_crossing" name="run 28: ped_x=45.3237 ped_y=-5.45053 ped_orient=97.0573 ped_speed=1.1265 car_speed=12.6174" />
    <testcase classname="pedestrian_crossing" name="run 29: ped_x=47.0791 ped_y=-8.2105 ped_orient=112.681 ped_speed=1.41023 car_speed=14.6177" />
    <testcase classname="pedestrian_crossing" name="run 30: ped_x=39.7143 ped_y=-5.02395 ped_orient=82.0226 ped_speed=1.56533 car_speed=13.6169" />
    <testcase classname="pedestrian_crossing" name="run 31: ped_x=47.76 ped_y=-5.87251 ped_orient=96.5319 ped_speed=1.44393 car_speed=18.1175" />
    <testcase classname="pedestrian_crossing" name="run 32: ped_x=37.1682 ped_y=-7.31253 ped_orient=67.3656 ped_speed=1.86189 car_speed=14.3584" />
    <testcase classname="pedestrian_crossing" name="run 33: ped_x=46.2559 ped_y=-6.32007 ped_orient=101.833 ped_speed=1.26681 car_speed=7.79066" />
    <testcase classname="pedestrian_crossing" name="run 34: ped_x=42.2735 ped_y=-7.0526 ped_orient=104.004 ped_speed=1.3735 car_speed=12.5515" />
    <testcase classname="pedestrian_crossing" name="run 35: ped_x=37.133 ped_y=-4.64479 ped_orient=93.3808 ped_speed=1.56387 car_speed=15.6423" />
    <testcase classname="pedestrian_crossing" name="run 36: ped_x=42.3502 ped_y=-6.61416 ped_orient=102.791 ped_speed=1.6135 car_speed=13.6531" />
    <testcase classname="pedestrian_crossing" name="run 37: ped_x=40.1844 ped_y=-6.76601 ped_orient=95.4606 ped_speed=1.62597 car_speed=10.4703" />
    <testcase classname="pedestrian_crossing" name="run 38: ped_x=46.5798 ped_y=-9.42693 ped_orient=93.2211 ped_speed=2.07258 car_speed=8.45747" />
    <testcase classname="pedestrian_crossing" name="run 39: ped_x=32.7278 ped_y=-5.34637 ped_orient=87.4641 ped_speed=1.35579 car_speed=15.0494" />
    <testcase classname="pedestrian_crossing" name="run 40: ped_x=58.416 ped_y=-5.59025 ped_orient=99.6841 ped_speed=1.5748 car_speed=14.1334" />
    <testcase classname="pedestrian_crossing" name="run 41: ped_x=42.4634 ped_y=-5.06423 ped_orient=92.4648 ped_speed=1.58711 car_speed=20.2327">
      <failure message="margin=-0.141124 impact_speed=10.4116">min_dist=1.32677 min_ttc=0 min_dist_awa=1.36381 margin=-0.141124 detection=1 collision=1 impact_speed=10.4116 reported_ttc=0 warning_time=2.28701 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 41</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 42: ped_x=32.5442 ped_y=-5.21673 ped_orient=53.2338 ped_speed=1.63431 car_speed=12.7534" />
    <testcase classname="pedestrian_crossing" name="run 43: ped_x=48.4495 ped_y=-6.78346 ped_orient=87.1561 ped_speed=1.5624 car_speed=17.8083" />
    <testcase classname="pedestrian_crossing" name="run 44: ped_x=38.4965 ped_y=-6.25377 ped_orient=103.094 ped_speed=1.29663 car_speed=12.843" />
    <testcase classname="pedestrian_crossing" name="run 45: ped_x=59.22 ped_y=-7.02342 ped_orient=83.7561 ped_speed=1.14378 car_speed=13.9961" />
    <testcase classname="pedestrian_crossing" name="run 46: ped_x=58.0545 ped_y=-10.3938 ped_orient=69.0924 ped_speed=1.31016 car_speed=11.9461" />
    <testcase classname="pedestrian_crossing" name="run 47: ped_x=59.7287 ped_y=-7.86301 ped_orient=100.75 ped_speed=1.55294 car_speed=13.4136" />
    <testcase classname="pedestrian_crossing" name="run 48: ped_x=55.5481 ped_y=-5.95694 ped_orient=88.258 ped_speed=1.34502 car_speed=10.884" />
    <testcase classname="pedestrian_crossing" name="run 49: ped_x=57.0024 ped_y=-6.58363 ped_orient=113.046 ped_speed=1.75926 car_speed=20.152" />
    <testcase classname="pedestrian_crossing" name="run 50: ped_x=42.9516 ped_y=-5.70285 ped_orient=106.676 ped_speed=1.53782 car_speed=17.0529">
      <failure message="margin=-0.171921 impact_speed=1.27491">min_dist=1.96019 min_ttc=0 min_dist_awa=1.61981 margin=-0.171921 detection=1 collision=1 impact_speed=1.27491 reported_ttc=0 warning_time=3.03163 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 50</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 51: ped_x=55.8718 ped_y=-6.54868 ped_orient=95.4023 ped_speed=1.39898 car_speed=13.7071" />
    <testcase classname="pedestrian_crossing" name="run 52: ped_x=44.5803 ped_y=-3.97583 ped_orient=107.862 ped_speed=1.73948 car_speed=18.8183" />
    <testcase classname="pedestrian_crossing" name="run 53: ped_x=42.802 ped_y=-5.821 ped_orient=110.927 ped_speed=1.27108 car_speed=12.0726" />
    <testcase classname="pedestrian_crossing" name="run 54: ped_x=24.474 ped_y=-7.87375 ped_orient=98.5474 ped_speed=1.48996 car_speed=15.2277" />
    <testcase classname="pedestrian_crossing" name="run 55: ped_x=58.1102 ped_y=-5.49954 ped_orient=94.7778 ped_speed=1.32336 car_speed=12.4257" />
    <testcase classname="pedestrian_crossing" name="run 56: ped_x=40.3952 ped_y=-5.99058 ped_orient=86.1219 ped_speed=1.37907 car_speed=15.4305" />
    <testcase classname="pedestrian_crossing" name="run 57: ped_x=56.91 ped_y=-7.67845 ped_orient=87.4251 ped_speed=1.3602 car_speed=15.7413" />
    <testcase classname="pedestrian_crossing" name="run 58: ped_x=37.5056 ped_y=-5.74484 ped_orient=109.085 ped_speed=1.17696 car_speed=10.4662" />
    <testcase classname="pedestrian_crossing" name="run 59: ped_x=57.9099 ped_y=-9.23007 ped_orient=89.177 ped_speed=2.01529 car_speed=16.2111" />
    <testcase classname="pedestrian_crossing" name="run 60: ped_x=50.5558 ped_y=-3.71378 ped_orient=84.7599 ped_speed=1.24483 car_speed=12.924" />
    <testcase classname="pedestrian_crossing" name="run 61: ped_x=36.7131 ped_y=-6.93876 ped_orient=89.2809 ped_speed=1.73245 car_speed=15.7647" />
    <testcase classname="pedestrian_crossing" name="run 62: ped_x=34.5457 ped_y=-6.06676 ped_orient=92.7863 ped_speed=1.65457 car_speed=12.2799" />
    <testcase classname="pedestrian_crossing" name="run 63: ped_x=46.7048 ped_y=-4.39731 ped_orient=77.4578 ped_speed=1.84171 car_speed=8.31523" />
    <testcase classname="pedestrian_crossing" name="run 64: ped_x=27.3172 ped_y=-4.32848 ped_orient=84.095 ped_speed=1.16359 car_speed=15.2601" />
    <testcase classname="pedestrian_crossing" name="run 65: ped_x=80.49 ped_y=-4.57976 ped_orient=88.6169 ped_speed=1.61567 car_speed=16.1062" />
    <testcase classname="pedestrian_crossing" name="run 66: ped_x=28.3038 ped_y=-3.81401 ped_orient=69.2737 ped_speed=1.56146 car_speed=11.4628" />
    <testcase classname="pedestrian_crossing" name="run 67: ped_x=39.1448 ped_y=-5.62891 ped_orient=94.1068 ped_speed=1.3134 car_speed=13.286">
      <failure message="margin=-0.485996 impact_speed=3.91472">min_dist=1.31758 min_ttc=0 min_dist_awa=1.66667 margin=-0.485996 detection=1 collision=1 impact_speed=3.91472 reported_ttc=0.29334 warning_time=3.23078 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 67</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 68: ped_x=46.5277 ped_y=-6.85224 ped_orient=83.2339 ped_speed=1.29496 car_speed=13.5122" />
    <testcase classname="pedestrian_crossing" name="run 69: ped_x=59.7401 ped_y=-8.6868 ped_orient=63.196 ped_speed=1.58226 car_speed=11.9577" />
    <testcase classname="pedestrian_crossing" name="run 70: ped_x=36.205 ped_y=-5.34236 ped_orient=53.8883 ped_speed=1.87362 car_speed=16.1869" />
    <testcase classname="pedestrian_crossing" name="run 71: ped_x=47.2248 ped_y=-7.76477 ped_orient=100.693 ped_speed=1.85986 car_speed=15.3036" />
    <testcase classname="pedestrian_crossing" name="run 72: ped_x=35.4958 ped_y=-5.4575 ped_orient=85.4587 ped_speed=1.06084 car_speed=11.0921" />
    <testcase classname="pedestrian_crossing" name="run 73: ped_x=39.1273 ped_y=-6.99517 ped_orient=69.5502 ped_speed=1.35415 car_speed=11.0793" />
    <testcase classname="pedestrian_crossing" name="run 74: ped_x=41.9918 ped_y=-4.31464 ped_orient=108.014 ped_speed=1.07039 car_speed=12.8842" />
    <testcase classname="pedestrian_crossing" name="run 75: ped_x=40.2701 ped_y=-5.87581 ped_orient=112.178 ped_speed=1.44706 car_speed=12.4925" />
    <testcase classname="pedestrian_crossing" name="run 76: ped_x=21.3613 ped_y=-3.04818 ped_orient=97.8664 ped_speed=1.36488 car_speed=17.1532">
      <failure message="margin=-0.0896233 impact_speed=12.6925">min_dist=1.30346 min_ttc=0 min_dist_awa=1.05911 margin=-0.0896233 detection=1 collision=1 impact_speed=12.6925 reported_ttc=0 warning_time=1.16697 braked=1 false_alarm=0 avoidable=0
closecall replay estimate 76</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 77: ped_x=38.9505 ped_y=-7.00549 ped_orient=76.5507 ped_speed=1.89364 car_speed=15.8152">
      <failure message="margin=-0.308075 impact_speed=4.27228">min_dist=1.55742 min_ttc=0 min_dist_awa=2.39725 margin=-0.308075 detection=1 collision=1 impact_speed=4.27228 reported_ttc=0.367865 warning_time=3.00224 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 77</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 78: ped_x=40.5867 ped_y=-5.34347 ped_orient=116.84 ped_speed=2.92839 car_speed=13.4701" />
    <testcase classname="pedestrian_crossing" name="run 79: ped_x=49.0289 ped_y=-6.12846 ped_orient=74.6152 ped_speed=1.25894 car_speed=11.2126" />
    <testcase classname="pedestrian_crossing" name="run 80: ped_x=54.2852 ped_y=-6.62128 ped_orient=107.459 ped_speed=1.95198 car_speed=7.52562" />
    <testcase classname="pedestrian_crossing" name="run 81: ped_x=47.9556 ped_y=-7.24339 ped_orient=93.0356 ped_speed=1.7044 car_speed=12.6393" />
    <testcase classname="pedestrian_crossing" name="run 82: ped_x=54.4069 ped_y=-6.02514 ped_orient=63.3166 ped_speed=1.1106 car_speed=12.9659" />
    <testcase classname="pedestrian_crossing" name="run 83: ped_x=35.1537 ped_y=-6.56896 ped_orient=97.2573 ped_speed=1.27871 car_speed=16.18" />
    <testcase classname="pedestrian_crossing" name="run 84: ped_x=52.9486 ped_y=-6.21693 ped_orient=101.818 ped_speed=1.42864 car_speed=16.2976" />
    <testcase classname="pedestrian_crossing" name="run 85: ped_x=53.2068 ped_y=-11.8664 ped_orient=99.952 ped_speed=2.82764 car_speed=16.3498" />
    <testcase classname="pedestrian_crossing" name="run 86: ped_x=40.3848 ped_y=-10.693 ped_orient=103.597 ped_speed=1.40344 car_speed=12.5712" />
    <testcase classname="pedestrian_crossing" name="run 87: ped_x=42.5134 ped_y=-7.27666 ped_orient=98.538 ped_speed=2.81401 car_speed=17.5134" />
    <testcase classname="pedestrian_crossing" name="run 88: ped_x=42.3036 ped_y=-5.92841 ped_orient=82.8256 ped_speed=1.78952 car_speed=17.624" />
    <testcase classname="pedestrian_crossing" name="run 89: ped_x=48.6182 ped_y=-7.80478 ped_orient=102.989 ped_speed=1.46996 car_speed=12.0476" />
    <testcase classname="pedestrian_crossing" name="run 90: ped_x=54.1306 ped_y=-5.88703 ped_orient=112.919 ped_speed=1.28913 car_speed=10.3864" />
    <testcase classname="pedestrian_crossing" name="run 91: ped_x=33.3652 ped_y=-9.89176 ped_orient=85.0688 ped_speed=1.71921 car_speed=9.54661" />
    <testcase classname="pedestrian_crossing" name="run 92: ped_x=47.2642 ped_y=-4.20081 ped_orient=55.8696 ped_speed=1.18215 car_speed=17.0408" />
    <testcase classname="pedestrian_crossing" name="run 93: ped_x=44.9759 ped_y=-4.51195 ped_orient=94.2671 ped_speed=1.41022 car_speed=18.0553" />
    <testcase classname="pedestrian_crossing" name="run 94: ped_x=31.7273 ped_y=-6.02996 ped_orient=94.5842 ped_speed=1.63055 car_speed=11.5868" />
    <testcase classname="pedestrian_crossing" name="run 95: ped_x=49.9023 ped_y=-2.45936 ped_orient=86.9588 ped_speed=1.2073 car_speed=18.4525" />
    <testcase classname="pedestrian_crossing" name="run 96: ped_x=38.1536 ped_y=-5.27013 ped_orient=81.019 ped_speed=1.53737 car_speed=14.809" />
    <testcase classname="pedestrian_crossing" name="run 97: ped_x=22.601 ped_y=-4.67113 ped_orient=84.7466 ped_speed=1.46997 car_speed=15.2561" />
    <testcase classname="pedestrian_crossing" name="run 98: ped_x=54.4044 ped_y=-9.15516 ped_orient=73.1111 ped_speed=2.62921 car_speed=19.0916" />
    <testcase classname="pedestrian_crossing" name="run 99: ped_x=51.6498 ped_y=-6.03276 ped_orient=86.8336 ped_speed=1.62248 car_speed=13.9011" />
    <testcase classname="pedestrian_crossing" name="run 100: ped_x=41.4757 ped_y=-7.63055 ped_orient=81.7327 ped_speed=1.63495 car_speed=16.0188" />
    <testcase classname="pedestrian_crossing" name="run 101: ped_x=57.6651 ped_y=-4.56573 ped_orient=113.863 ped_speed=1.27428 car_speed=7.07761" />
    <testcase classname="pedestrian_crossing" name="run 102: ped_x=39.5868 ped_y=-5.64352 ped_orient=83.9027 ped_speed=1.33553 car_speed=12.3084" />
    <testcase classname="pedestrian_crossing" name="run 103: ped_x=29.2709 ped_y=-6.48351 ped_orient=98.5068 ped_speed=1.79469 car_speed=11.0052" />
    <testcase classname="pedestrian_crossing" name="run 104: ped_x=53.9924 ped_y=-8.11706 ped_orient=94.1111 ped_speed=1.72937 car_speed=15.5275" />
    <testcase classname="pedestrian_crossing" name="run 105: ped_x=41.5644 ped_y=-8.31834 ped_orient=82.2389 ped_speed=2.18807 car_speed=8.5558" />
    <testcase classname="pedestrian_crossing" name="run 106: ped_x=35.3645 ped_y=-5.42918 ped_orient=97.3109 ped_speed=1.7479 car_speed=12.6653" />
    <testcase classname="pedestrian_crossing" name="run 107: ped_x=55.0597 ped_y=-5.86004 ped_orient=84.1412 ped_speed=1.11021 car_speed=13.0477" />
    <testcase classname="pedestrian_crossing" name="run 108: ped_x=68.6944 ped_y=-8.1671 ped_orient=101.335 ped_speed=1.76744 car_speed=11.0626" />
    <testcase classname="pedestrian_crossing" name="run 109: ped_x=46.4564 ped_y=-5.53092 ped_orient=82.8208 ped_speed=1.3275 car_speed=15.8453" />
    <testcase classname="pedestrian_crossing" name="run 110: ped_x=52.6493 ped_y=-6.7997 ped_orient=121.341 ped_speed=1.74099 car_speed=17.3836" />
    <testcase classname="pedestrian_crossing" name="run 111: ped_x=25.6011 ped_y=-3.80806 ped_orient=94.3678 ped_speed=1.26698 car_speed=9.12217" />
    <testcase classname="pedestrian_crossing" name="run 112: ped_x=50.0666 ped_y=-6.5496 ped_orient=70.0063 ped_speed=1.80447 car_speed=19.5217">
      <failure message="margin=-1.2 impact_speed=5.95849">min_dist=0.169048 min_ttc=0 min_dist_awa=1.61195 margin=-1.2 detection=1 collision=1 impact_speed=5.95849 reported_ttc=0 warning_time=3.00478 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 112</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 113: ped_x=40.1345 ped_y=-7.33404 ped_orient=98.8702 ped_speed=1.39153 car_speed=10.1932" />
    <testcase classname="pedestrian_crossing" name="run 114: ped_x=33.4567 ped_y=-4.96516 ped_orient=79.8308 ped_speed=1.4214 car_speed=14.5751" />
    <testcase classname="pedestrian_crossing" name="run 115: ped_x=27.6839 ped_y=-4.4361 ped_orient=85.1314 ped_speed=1.06 car_speed=13.3492" />
    <testcase classname="pedestrian_crossing" name="run 116: ped_x=31.3625 ped_y=-3.48936 ped_orient=121.659 ped_speed=1.48349 car_speed=19.5877">
      <failure message="margin=-0.523749 impact_speed=8.75846">min_dist=0.928414 min_ttc=0 min_dist_awa=0.944599 margin=-0.523749 detection=1 collision=1 impact_speed=8.75846 reported_ttc=0 warning_time=1.66303 braked=1 false_alarm=0 avoidable=0
closecall replay estimate 116</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 117: ped_x=35.2785 ped_y=-2.59042 ped_orient=83.4207 ped_speed=1.58067 car_speed=13.1542" />
    <testcase classname="pedestrian_crossing" name="run 118: ped_x=39.498 ped_y=-6.43366 ped_orient=90.4516 ped_speed=1.83523 car_speed=13.6318" />
    <testcase classname="pedestrian_crossing" name="run 119: ped_x=52.8353 ped_y=-4.97296 ped_orient=90.9768 ped_speed=1.15149 car_speed=14.4628" />
    <testcase classname="pedestrian_crossing" name="run 120: ped_x=38.5322 ped_y=-7.22532 ped_orient=103.588 ped_speed=1.48154 car_speed=8.65875" />
    <testcase classname="pedestrian_crossing" name="run 121: ped_x=34.3883 ped_y=-5.66627 ped_orient=103.399 ped_speed=1.7394 car_speed=15.0764" />
    <testcase classname="pedestrian_crossing" name="run 122: ped_x=47.2612 ped_y=-4.3079 ped_orient=119.202 ped_speed=1.40435 car_speed=17.2164" />
    <testcase classname="pedestrian_crossing" name="run 123: ped_x=42.1457 ped_y=-9.34162 ped_orient=77.4617 ped_speed=1.39141 car_speed=12.1882" />
    <testcase classname="pedestrian_crossing" name="run 124: ped_x=40.7038 ped_y=-6.78443 ped_orient=107.327 ped_speed=1.44913 car_speed=11.8509" />
    <testcase classname="pedestrian_crossing" name="run 125: ped_x=29.4335 ped_y=-4.03904 ped_orient=98.1747 ped_speed=1.61506 car_speed=15.1041" />
    <testcase classname="pedestrian_crossing" name="run 126: ped_x=47.9179 ped_y=-3.95652 ped_orient=97.4839 ped_speed=1.41697 car_speed=13.0982" />
    <testcase classname="pedestrian_crossing" name="run 127: ped_x=59.0903 ped_y=-6.37206 ped_orient=88.5007 ped_speed=1.5054 car_speed=15.6674" />
    <testcase classname="pedestrian_crossing" name="run 128: ped_x=43.0178 ped_y=-4.61659 ped_orient=118.881 ped_speed=1.29213 car_speed=14.9202" />
    <testcase classname="pedestrian_crossing" name="run 129: ped_x=34.9749 ped_y=-6.71697 ped_orient=99.9261 ped_speed=1.96805 car_speed=13.8178" />
    <testcase classname="pedestrian_crossing" name="run 130: ped_x=50.653 ped_y=-5.41196 ped_orient=113.851 ped_speed=1.92386 car_speed=10.9055" />
    <testcase classname="pedestrian_crossing" name="run 131: ped_x=25.3346 ped_y=-4.4573 ped_orient=84.5882 ped_speed=1.59334 car_speed=11.9638" />
    <testcase classname="pedestrian_crossing" name="run 132: ped_x=44.4118 ped_y=-6.72714 ped_orient=82.8277 ped_speed=1.45438 car_speed=14.4556" />
    <testcase classname="pedestrian_crossing" name="run 133: ped_x=49.3338 ped_y=-9.0544 ped_orient=76.9964 ped_speed=2.0274 car_speed=14.2946" />
    <testcase classname="pedestrian_crossing" name="run 134: ped_x=29.1334 ped_y=-3.46392 ped_orient=102.679 ped_speed=1.46589 car_speed=16.9249">
      <failure message="margin=-0.992562 impact_speed=3.8357">min_dist=0.991777 min_ttc=0 min_dist_awa=0.631103 margin=-0.992562 detection=1 collision=1 impact_speed=3.8357 reported_ttc=0 warning_time=2.04553 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 134</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 135: ped_x=48.4214 ped_y=-6.06004 ped_orient=87.9658 ped_speed=1.85407 car_speed=8.98809" />
    <testcase classname="pedestrian_crossing" name="run 136: ped_x=52.5042 ped_y=-7.299 ped_orient=68.2313 ped_speed=1.19459 car_speed=10.4723" />
    <testcase classname="pedestrian_crossing" name="run 137: ped_x=26.1794 ped_y=-4.04183 ped_orient=91.3234 ped_speed=1.07267 car_speed=14.0547" />
    <testcase classname="pedestrian_crossing" name="run 138: ped_x=46.9429 ped_y=-5.17815 ped_orient=103.783 ped_speed=1.27396 car_speed=14.2198" />
    <testcase classname="pedestrian_crossing" name="run 139: ped_x=32.9353 ped_y=-5.37596 ped_orient=95.9714 ped_speed=1.58046 car_speed=10.6014" />
    <testcase classname="pedestrian_crossing" name="run 140: ped_x=25.7941 ped_y=-6.48123 ped_orient=77.5386 ped_speed=1.73882 car_speed=12.7327" />
    <testcase classname="pedestrian_crossing" name="run 141: ped_x=45.3033 ped_y=-7.75434 ped_orient=79.9065 ped_speed=1.37656 car_speed=11.4401" />
    <testcase classname="pedestrian_crossing" name="run 142: ped_x=41.2242 ped_y=-8.25198 ped_orient=68.3122 ped_speed=1.42162 car_speed=11.9426" />
    <testcase classname="pedestrian_crossing" name="run 143: ped_x=30.2846 ped_y=-4.89424 ped_orient=82.5455 ped_speed=1.38677 car_speed=16.943" />
    <testcase classname="pedestrian_crossing" name="run 144: ped_x=36.8515 ped_y=-8.56876 ped_orient=72.9023 ped_speed=2.12918 car_speed=15.6664" />
    <testcase classname="pedestrian_crossing" name="run 145: ped_x=38.7451 ped_y=-5.72233 ped_orient=112.316 ped_speed=1.80773 car_speed=16.3265" />
    <testcase classname="pedestrian_crossing" name="run 146: ped_x=38.6678 ped_y=-7.8245 ped_orient=90.2548 ped_speed=2.10084 car_speed=14.7372" />
    <testcase classname="pedestrian_crossing" name="run 147: ped_x=55.9404 ped_y=-8.49545 ped_orient=87.3275 ped_speed=1.45969 car_speed=10.2864" />
    <testcase classname="pedestrian_crossing" name="run 148: ped_x=28.2497 ped_y=-4.68529 ped_orient=99.0697 ped_speed=1.46872 car_speed=16.4502" />
    <testcase classname="pedestrian_crossing" name="run 149: ped_x=59.047 ped_y=-6.49205 ped_orient=62.5037 ped_speed=2.57306 car_speed=16.6122" />
    <testcase classname="pedestrian_crossing" name="run 150: ped_x=56.3502 ped_y=-7.47735 ped_orient=88.7144 ped_speed=1.49632 car_speed=13.942" />
    <testcase classname="pedestrian_crossing" name="run 151: ped_x=26.0592 ped_y=-7.88856 ped_orient=92.3942 ped_speed=3.31167 car_speed=17.1827" />
    <testcase classname="pedestrian_crossing" name="run 152: ped_x=41.3398 ped_y=-4.69437 ped_orient=101.737 ped_speed=1.33406 car_speed=20.0909" />
    <testcase classname="pedestrian_crossing" name="run 153: ped_x=55.8015 ped_y=-5.81114 ped_orient=105.365 ped_speed=1.91861 car_speed=17.5325" />
    <testcase classname="pedestrian_crossing" name="run 154: ped_x=50.5863 ped_y=-5.7137 ped_orient=47.3884 ped_speed=1.51504 car_speed=15.0141">
      <failure message="margin=-0.711381 impact_speed=5.10404">min_dist=0.982282 min_ttc=0 min_dist_awa=1.36883 margin=-0.711381 detection=1 collision=1 impact_speed=5.10404 reported_ttc=0 warning_time=3.89813 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 154</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 155: ped_x=40.6343 ped_y=-9.60037 ped_orient=115.802 ped_speed=1.77261 car_speed=15.9399" />
    <testcase classname="pedestrian_crossing" name="run 156: ped_x=53.9113 ped_y=-2.29685 ped_orient=91.875 ped_speed=1.4676 car_speed=19.1811" />
    <testcase classname="pedestrian_crossing" name="run 157: ped_x=40.4912 ped_y=-6.29361 ped_orient=83.5777 ped_speed=1.26548 car_speed=10.5176" />
    <testcase classname="pedestrian_crossing" name="run 158: ped_x=47.5942 ped_y=-6.3728 ped_orient=95.823 ped_speed=1.5696 car_speed=14.639" />
    <testcase classname="pedestrian_crossing" name="run 159: ped_x=42.4023 ped_y=-9.00678 ped_orient=77.5015 ped_speed=1.74222 car_speed=11.3559" />
    <testcase classname="pedestrian_crossing" name="run 160: ped_x=28.4599 ped_y=-6.04763 ped_orient=93.7765 ped_speed=1.54688 car_speed=13.8333" />
    <testcase classname="pedestrian_crossing" name="run 161: ped_x=51.336 ped_y=-6.21553 ped_orient=107.058 ped_speed=1.5254 car_speed=16.5526" />
    <testcase classname="pedestrian_crossing" name="run 162: ped_x=50.7173 ped_y=-5.42937 ped_orient=66.3442 ped_speed=1.33133 car_speed=16.624" />
    <testcase classname="pedestrian_crossing" name="run 163: ped_x=32.3837 ped_y=-3.13366 ped_orient=72.9233 ped_speed=1.43389 car_speed=19.6522">
      <failure message="margin=-0.940349 impact_speed=5.38705">min_dist=0.800654 min_ttc=0 min_dist_awa=0.224615 margin=-0.940349 detection=1 collision=1 impact_speed=5.38705 reported_ttc=0 warning_time=2.09252 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 163</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 164: ped_x=42.4923 ped_y=-5.6713 ped_orient=103.434 ped_speed=1.47717 car_speed=14.6158" />
    <testcase classname="pedestrian_crossing" name="run 165: ped_x=54.0209 ped_y=-5.33351 ped_orient=77.9061 ped_speed=3.49632 car_speed=15.4682" />
    <testcase classname="pedestrian_crossing" name="run 166: ped_x=35.9282 ped_y=-4.73433 ped_orient=85.338 ped_speed=1.24914 car_speed=17.5712" />
    <testcase classname="pedestrian_crossing" name="run 167: ped_x=55.5906 ped_y=-6.35201 ped_orient=88.6711 ped_speed=1.52824 car_speed=17.8951" />
    <testcase classname="pedestrian_crossing" name="run 168: ped_x=54.1031 ped_y=-5.65707 ped_orient=86.0988 ped_speed=1.26503 car_speed=11.8605" />
    <testcase classname="pedestrian_crossing" name="run 169: ped_x=55.4651 ped_y=-10.0503 ped_orient=86.6772 ped_speed=1.95507 car_speed=14.0101" />
    <testcase classname="pedestrian_crossing" name="run 170: ped_x=34.9246 ped_y=-2.82043 ped_orient=77.0583 ped_speed=1.43286 car_speed=9.88992" />
    <testcase classname="pedestrian_crossing" name="run 171: ped_x=50.1043 ped_y=-7.88118 ped_orient=111.94 ped_speed=1.56391 car_speed=12.0572" />
    <testcase classname="pedestrian_crossing" name="run 172: ped_x=41.8718 ped_y=-4.94433 ped_orient=63.986 ped_speed=2.64132 car_speed=18.226" />
    <testcase classname="pedestrian_crossing" name="run 173: ped_x=45.0364 ped_y=-5.56365 ped_orient=123.915 ped_speed=1.32228 car_speed=13.5235" />
    <testcase classname="pedestrian_crossing" name="run 174: ped_x=20.5903 ped_y=-3.53822 ped_orient=86.0622 ped_speed=1.49001 car_speed=16.7002">
      <failure message="margin=-0.256978 impact_speed=7.79132">min_dist=1.27834 min_ttc=0 min_dist_awa=1.46772 margin=-0.256978 detection=1 collision=1 impact_speed=7.79132 reported_ttc=0 warning_time=1.42298 braked=1 false_alarm=0 avoidable=0
closecall replay estimate 174</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 175: ped_x=45.4014 ped_y=-7.05075 ped_orient=97.8793 ped_speed=1.3659 car_speed=9.92603" />
    <testcase classname="pedestrian_crossing" name="run 176: ped_x=59.5123 ped_y=-5.10598 ped_orient=104.426 ped_speed=1.34765 car_speed=16.6812" />
    <testcase classname="pedestrian_crossing" name="run 177: ped_x=25.9458 ped_y=-4.95729 ped_orient=97.9379 ped_speed=1.55808 car_speed=15.5477">
      <failure message="margin=-0.336446 impact_speed=1.7442">min_dist=1.13624 min_ttc=0 min_dist_awa=2.23518 margin=-0.336446 detection=1 collision=1 impact_speed=1.7442 reported_ttc=0.458213 warning_time=2.28482 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 177</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 178: ped_x=47.6203 ped_y=-3.38207 ped_orient=107.253 ped_speed=1.75074 car_speed=14.2929" />
    <testcase classname="pedestrian_crossing" name="run 179: ped_x=45.8155 ped_y=-5.61173 ped_orient=88.847 ped_speed=1.39713 car_speed=13.9578" />
    <testcase classname="pedestrian_crossing" name="run 180: ped_x=48.0147 ped_y=-7.86603 ped_orient=85.4728 ped_speed=1.29451 car_speed=11.1156" />
    <testcase classname="pedestrian_crossing" name="run 181: ped_x=79.2128 ped_y=-7.22119 ped_orient=80.2266 ped_speed=1.50402 car_speed=10.9774" />
    <testcase classname="pedestrian_crossing" name="run 182: ped_x=41.9928 ped_y=-3.58757 ped_orient=100.103 ped_speed=1.25385 car_speed=14.4557" />
    <testcase classname="pedestrian_crossing" name="run 183: ped_x=46.2929 ped_y=-6.35854 ped_orient=89.7235 ped_speed=1.80688 car_speed=11.7433" />
    <testcase classname="pedestrian_crossing" name="run 184: ped_x=45.1052 ped_y=-6.09165 ped_orient=95.9842 ped_speed=1.34808 car_speed=13.7452" />
    <testcase classname="pedestrian_crossing" name="run 185: ped_x=47.5732 ped_y=-4.82878 ped_orient=84.5432 ped_speed=1.2984 car_speed=18.0658" />
    <testcase classname="pedestrian_crossing" name="run 186: ped_x=31.2969 ped_y=-6.06947 ped_orient=76.3969 ped_speed=1.62179 car_speed=12.3661" />
    <testcase classname="pedestrian_crossing" name="run 187: ped_x=47.1706 ped_y=-7.24646 ped_orient=72.8938 ped_speed=1.67537 car_speed=15.7056" />
    <testcase classname="pedestrian_crossing" name="run 188: ped_x=55.662 ped_y=-6.13521 ped_orient=79.2677 ped_speed=1.49249 car_speed=15.7451" />
    <testcase classname="pedestrian_crossing" name="run 189: ped_x=54.3712 ped_y=-4.61409 ped_orient=118.097 ped_speed=1.4502 car_speed=17.4403" />
    <testcase classname="pedestrian_crossing" name="run 190: ped_x=29.5474 ped_y=-6.68166 ped_orient=75.4312 ped_speed=1.99352 car_speed=13.5209" />
    <testcase classname="pedestrian_crossing" name="run 191: ped_x=49.3488 ped_y=-4.88761 ped_orient=105.441 ped_speed=1.5158 car_speed=19.9346" />
    <testcase classname="pedestrian_crossing" name="run 192: ped_x=22.0396 ped_y=-4.52647 ped_orient=109.048 ped_speed=1.87148 car_speed=14.7444">
      <failure message="margin=-0.83499 impact_speed=3.77609">min_dist=0.595886 min_ttc=0 min_dist_awa=1.97671 margin=-0.83499 detection=1 collision=1 impact_speed=3.77609 reported_ttc=0.0220955 warning_time=1.68042 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 192</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 193: ped_x=51.0309 ped_y=-6.66992 ped_orient=76.9925 ped_speed=1.50928 car_speed=8.79321" />
    <testcase classname="pedestrian_crossing" name="run 194: ped_x=34.0068 ped_y=-7.31338 ped_orient=93.0784 ped_speed=1.26959 car_speed=10.6589" />
    <testcase classname="pedestrian_crossing" name="run 195: ped_x=48.0646 ped_y=-7.08416 ped_orient=77.5868 ped_speed=1.36686 car_speed=13.7762" />
    <testcase classname="pedestrian_crossing" name="run 196: ped_x=43.4127 ped_y=-3.52037 ped_orient=86.4246 ped_speed=1.55933 car_speed=15.8604" />
    <testcase classname="pedestrian_crossing" name="run 197: ped_x=49.8358 ped_y=-7.73263 ped_orient=109.958 ped_speed=1.87456 car_speed=14.126" />
    <testcase classname="pedestrian_crossing" name="run 198: ped_x=47.2169 ped_y=-5.1811 ped_orient=90.0964 ped_speed=1.37917 car_speed=15.9911" />
    <testcase classname="pedestrian_crossing" name="run 199: ped_x=41.4919 ped_y=-5.12081 ped_orient=88.9171 ped_speed=2.55962 car_speed=15.503" />
    <testcase classname="pedestrian_crossing" name="run 200: ped_x=46.6966 ped_y=-11.0971 ped_orient=89.2996 ped_speed=1.66474 car_speed=8.55747" />
    <testcase classname="pedestrian_crossing" name="run 201: ped_x=63.682 ped_y=-7.13446 ped_orient=85.8275 ped_speed=1.75417 car_speed=12.3893" />
    <testcase classname="pedestrian_crossing" name="run 202: ped_x=24.9637 ped_y=-2.16554 ped_orient=97.023 ped_speed=1.67578 car_speed=15.5883" />
    <testcase classname="pedestrian_crossing" name="run 203: ped_x=45.249 ped_y=-6.7754 ped_orient=106.101 ped_speed=1.75343 car_speed=16.8245" />
    <testcase classname="pedestrian_crossing" name="run 204: ped_x=44.4675 ped_y=-6.15711 ped_orient=70.1089 ped_speed=1.69482 car_speed=16.2449" />
    <testcase classname="pedestrian_crossing" name="run 205: ped_x=61.6013 ped_y=-8.05279 ped_orient=101.576 ped_speed=1.90935 car_speed=18.1562" />
    <testcase classname="pedestrian_crossing" name="run 206: ped_x=31.1167 ped_y=-5.80944 ped_orient=90.3268 ped_speed=1.76424 car_speed=14.0695">
      <failure message="margin=-0.346571 impact_speed=5.24252">min_dist=1.37932 min_ttc=0 min_dist_awa=2.04564 margin=-0.346571 detection=1 collision=1 impact_speed=5.24252 reported_ttc=0.179249 warning_time=2.46275 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 206</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 207: ped_x=28.1254 ped_y=-7.02801 ped_orient=74.7658 ped_speed=1.51744 car_speed=8.89268" />
    <testcase classname="pedestrian_crossing" name="run 208: ped_x=35.0649 ped_y=-5.90706 ped_orient=93.5046 ped_speed=1.66984 car_speed=21.0653" />
    <testcase classname="pedestrian_crossing" name="run 209: ped_x=31.414 ped_y=-5.84639 ped_orient=94.6319 ped_speed=1.28753 car_speed=9.47979" />
    <testcase classname="pedestrian_crossing" name="run 210: ped_x=21.851 ped_y=-5.69242 ped_orient=72.0353 ped_speed=1.64948 car_speed=10.7397" />
    <testcase classname="pedestrian_crossing" name="run 211: ped_x=36.322 ped_y=-5.20889 ped_orient=105.083 ped_speed=1.54489 car_speed=15.5321">
      <failure message="margin=-0.764449 impact_speed=4.10691">min_dist=0.605768 min_ttc=0 min_dist_awa=1.55752 margin=-0.764449 detection=1 collision=1 impact_speed=4.10691 reported_ttc=0 warning_time=2.48752 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 211</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 212: ped_x=37.4085 ped_y=-6.12308 ped_orient=59.7013 ped_speed=1.6236 car_speed=16.0085" />
    <testcase classname="pedestrian_crossing" name="run 213: ped_x=53.4837 ped_y=-4.60842 ped_orient=93.4715 ped_speed=1.18654 car_speed=14.8127" />
    <testcase classname="pedestrian_crossing" name="run 214: ped_x=57.2641 ped_y=-3.12828 ped_orient=116.804 ped_speed=1.27639 car_speed=7.94377" />
    <testcase classname="pedestrian_crossing" name="run 215: ped_x=44.2173 ped_y=-6.89501 ped_orient=92.0634 ped_speed=1.25548 car_speed=15.0141" />
    <testcase classname="pedestrian_crossing" name="run 216: ped_x=33.5274 ped_y=-3.5412 ped_orient=75.8505 ped_speed=1.51027 car_speed=16.9802" />
    <testcase classname="pedestrian_crossing" name="run 217: ped_x=37.8439 ped_y=-2.23808 ped_orient=75.3879 ped_speed=1.8033 car_speed=16.8906" />
    <testcase classname="pedestrian_crossing" name="run 218: ped_x=54.444 ped_y=-2.76789 ped_orient=102.846 ped_speed=2.08536 car_speed=15.7746" />
    <testcase classname="pedestrian_crossing" name="run 219: ped_x=41.6799 ped_y=-3.9468 ped_orient=123.483 ped_speed=1.67472 car_speed=16.6411" />
    <testcase classname="pedestrian_crossing" name="run 220: ped_x=48.6429 ped_y=-5.37695 ped_orient=98.186 ped_speed=1.24363 car_speed=11.601" />
    <testcase classname="pedestrian_crossing" name="run 221: ped_x=48.848 ped_y=-8.70728 ped_orient=70.3561 ped_speed=1.41256 car_speed=9.83447" />
    <testcase classname="pedestrian_crossing" name="run 222: ped_x=49.524 ped_y=-5.80418 ped_orient=84.3092 ped_speed=1.64895 car_speed=20.8477">
      <failure message="margin=-0.0697694 impact_speed=1.22005">min_dist=1.9322 min_ttc=0 min_dist_awa=1.12437 margin=-0.0697694 detection=1 collision=1 impact_speed=1.22005 reported_ttc=0 warning_time=3.31283 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 222</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 223: ped_x=28.4031 ped_y=-2.90648 ped_orient=65.0423 ped_speed=1.45902 car_speed=13.3059" />
    <testcase classname="pedestrian_crossing" name="run 224: ped_x=50.8261 ped_y=-6.94031 ped_orient=105.517 ped_speed=1.36431 car_speed=10.6265" />
    <testcase classname="pedestrian_crossing" name="run 225: ped_x=39.4668 ped_y=-6.84244 ped_orient=79.4645 ped_speed=1.43876 car_speed=11.5036" />
    <testcase classname="pedestrian_crossing" name="run 226: ped_x=46.0258 ped_y=-8.34905 ped_orient=74.3208 ped_speed=1.22504 car_speed=11.2932" />
    <testcase classname="pedestrian_crossing" name="run 227: ped_x=31.2752 ped_y=-4.90189 ped_orient=69.5611 ped_speed=1.23133 car_speed=12.0729" />
    <testcase classname="pedestrian_crossing" name="run 228: ped_x=48.3008 ped_y=-6.60807 ped_orient=102.106 ped_speed=1.62908 car_speed=10.781" />
    <testcase classname="pedestrian_crossing" name="run 229: ped_x=45.0151 ped_y=-5.43037 ped_orient=87.3391 ped_speed=1.67548 car_speed=17.1953" />
    <testcase classname="pedestrian_crossing" name="run 230: ped_x=40.0367 ped_y=-5.05548 ped_orient=93.5221 ped_speed=1.52162 car_speed=18.3776">
      <failure message="margin=-0.983268 impact_speed=3.87394">min_dist=1.02262 min_ttc=0 min_dist_awa=1.25775 margin=-0.983268 detection=1 collision=1 impact_speed=3.87394 reported_ttc=0 warning_time=2.62233 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 230</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 231: ped_x=41.0754 ped_y=-6.91065 ped_orient=92.871 ped_speed=1.42197 car_speed=11.5585">
      <failure message="margin=-0.189079 impact_speed=1.06509">min_dist=1.52168 min_ttc=0 min_dist_awa=1.99997 margin=-0.189079 detection=1 collision=1 impact_speed=1.06509 reported_ttc=0.410044 warning_time=3.87105 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 231</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 232: ped_x=61.0162 ped_y=-11.1122 ped_orient=107.484 ped_speed=3.99325 car_speed=5.73928" />
    <testcase classname="pedestrian_crossing" name="run 233: ped_x=42.6654 ped_y=-4.04047 ped_orient=102.258 ped_speed=1.53578 car_speed=13.5558" />
    <testcase classname="pedestrian_crossing" name="run 234: ped_x=49.6233 ped_y=-8.853 ped_orient=86.2116 ped_speed=2.04144 car_speed=16.1092" />
    <testcase classname="pedestrian_crossing" name="run 235: ped_x=55.3416 ped_y=-8.43303 ped_orient=94.962 ped_speed=1.33017 car_speed=13.6712" />
    <testcase classname="pedestrian_crossing" name="run 236: ped_x=46.3827 ped_y=-10.703 ped_orient=97.4133 ped_speed=1.1206 car_speed=15.8974" />
    <testcase classname="pedestrian_crossing" name="run 237: ped_x=47.3795 ped_y=-5.91781 ped_orient=117.581 ped_speed=1.4814 car_speed=14.3321">
      <failure message="margin=-0.468751 impact_speed=2.86303">min_dist=1.16574 min_ttc=0 min_dist_awa=1.49155 margin=-0.468751 detection=1 collision=1 impact_speed=2.86303 reported_ttc=0 warning_time=3.39301 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 237</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 238: ped_x=25.6653 ped_y=-5.39468 ped_orient=84.1622 ped_speed=1.56202 car_speed=12.2362" />
    <testcase classname="pedestrian_crossing" name="run 239: ped_x=34.7971 ped_y=-3.02844 ped_orient=101.058 ped_speed=1.52186 car_speed=14.9987" />
    <testcase classname="pedestrian_crossing" name="run 240: ped_x=32.601 ped_y=-5.68988 ped_orient=105.574 ped_speed=1.58742 car_speed=12.4926" />
    <testcase classname="pedestrian_crossing" name="run 241: ped_x=52.8562 ped_y=-9.37198 ped_orient=85.1888 ped_speed=1.60864 car_speed=11.9583" />
    <testcase classname="pedestrian_crossing" name="run 242: ped_x=29.7194 ped_y=-3.96033 ped_orient=89.0314 ped_speed=1.54721 car_speed=16.7263" />
    <testcase classname="pedestrian_crossing" name="run 243: ped_x=34.7587 ped_y=-5.82892 ped_orient=87.4399 ped_speed=1.43484 car_speed=10.7039" />
    <testcase classname="pedestrian_crossing" name="run 244: ped_x=56.4499 ped_y=-7.67782 ped_orient=75.4174 ped_speed=1.2876 car_speed=11.6385" />
    <testcase classname="pedestrian_crossing" name="run 245: ped_x=25.6415 ped_y=-3.36103 ped_orient=98.5908 ped_speed=1.28281 car_speed=15.3804" />
    <testcase classname="pedestrian_crossing" name="run 246: ped_x=41.2534 ped_y=-6.04856 ped_orient=98.1203 ped_speed=1.68549 car_speed=15.206" />
    <testcase classname="pedestrian_crossing" name="run 247: ped_x=43.4587 ped_y=-2.95555 ped_orient=95.7605 ped_speed=1.50446 car_speed=15.0645" />
    <testcase classname="pedestrian_crossing" name="run 248: ped_x=64.5555 ped_y=-4.27825 ped_orient=110.241 ped_speed=1.24642 car_speed=11.3385" />
    <testcase classname="pedestrian_crossing" name="run 249: ped_x=37.6864 ped_y=-5.27965 ped_orient=81.3731 ped_speed=1.39415 car_speed=13.5754" />
    <testcase classname="pedestrian_crossing" name="run 250: ped_x=49.7355 ped_y=-6.02368 ped_orient=95.6192 ped_speed=1.20706 car_speed=13.7003" />
    <testcase classname="pedestrian_crossing" name="run 251: ped_x=31.3971 ped_y=-4.70701 ped_orient=100.13 ped_speed=1.25318 car_speed=11.7311" />
    <testcase classname="pedestrian_crossing" name="run 252: ped_x=31.9895 ped_y=-5.74257 ped_orient=96.5122 ped_speed=1.49589 car_speed=11.6271" />
    <testcase classname="pedestrian_crossing" name="run 253: ped_x=31.1153 ped_y=-6.76382 ped_orient=85.1369 ped_speed=1.81184 car_speed=14.0689" />
    <testcase classname="pedestrian_crossing" name="run 254: ped_x=34.221 ped_y=-4.78506 ped_orient=90.1616 ped_speed=1.26353 car_speed=15.3092" />
    <testcase classname="pedestrian_crossing" name="run 255: ped_x=44.6612 ped_y=-6.89149 ped_orient=90.7722 ped_speed=1.97442 car_speed=16.8158" />
    <testcase classname="pedestrian_crossing" name="run 256: ped_x=47.0567 ped_y=-5.97169 ped_orient=77.085 ped_speed=1.8161 car_speed=10.332" />
    <testcase classname="pedestrian_crossing" name="run 257: ped_x=52.1478 ped_y=-5.41247 ped_orient=110.078 ped_speed=1.33239 car_speed=17.7259" />
    <testcase classname="pedestrian_crossing" name="run 258: ped_x=49.1565 ped_y=-5.36453 ped_orient=76.087 ped_speed=1.24483 car_speed=17.0958">
      <failure message="margin=-0.664302 impact_speed=4.39821">min_dist=0.625374 min_ttc=0 min_dist_awa=1.35447 margin=-0.664302 detection=1 collision=1 impact_speed=4.39821 reported_ttc=0 warning_time=3.29657 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 258</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 259: ped_x=42.0287 ped_y=-6.21234 ped_orient=72.2926 ped_speed=1.7518 car_speed=15.7914" />
    <testcase classname="pedestrian_crossing" name="run 260: ped_x=25.0824 ped_y=-5.67652 ped_orient=105.828 ped_speed=3.03373 car_speed=17.9835">
      <failure message="margin=-0.560728 impact_speed=9.78864">min_dist=1.03174 min_ttc=0 min_dist_awa=2.13672 margin=-0.560728 detection=1 collision=1 impact_speed=9.78864 reported_ttc=0 warning_time=1.33374 braked=1 false_alarm=0 avoidable=0
closecall replay estimate 260</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 261: ped_x=54.7287 ped_y=-2.53745 ped_orient=73.3644 ped_speed=2.94994 car_speed=11.5251" />
    <testcase classname="pedestrian_crossing" name="run 262: ped_x=40.8956 ped_y=-5.06138 ped_orient=96.2549 ped_speed=1.1456 car_speed=12.6706" />
    <testcase classname="pedestrian_crossing" name="run 263: ped_x=34.8997 ped_y=-5.10629 ped_orient=69.6963 ped_speed=1.70057 car_speed=13.5783" />
    <testcase classname="pedestrian_crossing" name="run 264: ped_x=30.7024 ped_y=-4.28212 ped_orient=105.06 ped_speed=2.13857 car_speed=14.0661" />
    <testcase classname="pedestrian_crossing" name="run 265: ped_x=41.1277 ped_y=-8.63141 ped_orient=84.7895 ped_speed=1.68369 car_speed=12.5129" />
    <testcase classname="pedestrian_crossing" name="run 266: ped_x=45.5685 ped_y=-5.71227 ped_orient=110.297 ped_speed=1.23578 car_speed=13.6503">
      <failure message="margin=-0.25798 impact_speed=1.78063">min_dist=1.17724 min_ttc=0 min_dist_awa=1.67057 margin=-0.25798 detection=1 collision=1 impact_speed=1.78063 reported_ttc=0.323496 warning_time=3.74308 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 266</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 267: ped_x=39.2683 ped_y=-6.94728 ped_orient=101.598 ped_speed=2.63428 car_speed=20.5908">
      <failure message="margin=-0.511838 impact_speed=9.2482">min_dist=1.08155 min_ttc=0 min_dist_awa=2.02839 margin=-0.511838 detection=1 collision=1 impact_speed=9.2482 reported_ttc=0 warning_time=2.0272 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 267</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 268: ped_x=55.2458 ped_y=-5.29178 ped_orient=112.225 ped_speed=1.5461 car_speed=15.4489" />
    <testcase classname="pedestrian_crossing" name="run 269: ped_x=20.0925 ped_y=-5.01627 ped_orient=87.4056 ped_speed=1.45609 car_speed=12.2638" />
    <testcase classname="pedestrian_crossing" name="run 270: ped_x=26.8985 ped_y=-9.96442 ped_orient=75.1364 ped_speed=2.96521 car_speed=14.0522" />
    <testcase classname="pedestrian_crossing" name="run 271: ped_x=44.7709 ped_y=-7.23461 ped_orient=101.131 ped_speed=2.04236 car_speed=14.2753" />
    <testcase classname="pedestrian_crossing" name="run 272: ped_x=46.2386 ped_y=-5.69174 ped_orient=107.964 ped_speed=1.40777 car_speed=15.3967" />
    <testcase classname="pedestrian_crossing" name="run 273: ped_x=47.5247 ped_y=-7.87259 ped_orient=95.2692 ped_speed=2.15385 car_speed=13.0979" />
    <testcase classname="pedestrian_crossing" name="run 274: ped_x=49.328 ped_y=-10.3537 ped_orient=99.2923 ped_speed=2.91855 car_speed=11.9885" />
    <testcase classname="pedestrian_crossing" name="run 275: ped_x=55.6289 ped_y=-6.88212 ped_orient=82.6334 ped_speed=1.25526 car_speed=17.1932" />
    <testcase classname="pedestrian_crossing" name="run 276: ped_x=41.3491 ped_y=-5.84258 ped_orient=91.5588 ped_speed=1.50437 car_speed=14.828" />
    <testcase classname="pedestrian_crossing" name="run 277: ped_x=53.0053 ped_y=-3.57081 ped_orient=89.7055 ped_speed=2.32672 car_speed=6.61377" />
    <testcase classname="pedestrian_crossing" name="run 278: ped_x=38.0129 ped_y=-6.29239 ped_orient=82.443 ped_speed=1.45757 car_speed=15.4651" />
    <testcase classname="pedestrian_crossing" name="run 279: ped_x=53.7459 ped_y=-5.77802 ped_orient=93.6138 ped_speed=1.58375 car_speed=11.2793" />
    <testcase classname="pedestrian_crossing" name="run 280: ped_x=30.4926 ped_y=-4.94479 ped_orient=104.952 ped_speed=1.33789 car_speed=14.1815" />
    <testcase classname="pedestrian_crossing" name="run 281: ped_x=61.5493 ped_y=-5.55267 ped_orient=84.9979 ped_speed=1.33778 car_speed=19.3884" />
    <testcase classname="pedestrian_crossing" name="run 282: ped_x=27.3572 ped_y=-6.66858 ped_orient=76.1536 ped_speed=1.1382 car_speed=5.7005" />
    <testcase classname="pedestrian_crossing" name="run 283: ped_x=44.3411 ped_y=-6.14223 ped_orient=61.1381 ped_speed=1.3668 car_speed=12.934" />
    <testcase classname="pedestrian_crossing" name="run 284: ped_x=43.9534 ped_y=-4.94162 ped_orient=107.552 ped_speed=1.38749 car_speed=15.4082" />
    <testcase classname="pedestrian_crossing" name="run 285: ped_x=28.6929 ped_y=-4.9363 ped_orient=111.623 ped_speed=1.55535 car_speed=12.7229">
      <failure message="margin=-0.456432 impact_speed=2.52539">min_dist=0.794118 min_ttc=0 min_dist_awa=1.78438 margin=-0.456432 detection=1 collision=1 impact_speed=2.52539 reported_ttc=0.0707493 warning_time=2.43407 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 285</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 286: ped_x=41.4075 ped_y=-7.73855 ped_orient=88.8132 ped_speed=1.69278 car_speed=11.2297" />
    <testcase classname="pedestrian_crossing" name="run 287: ped_x=52.4222 ped_y=-5.92196 ped_orient=95.1763 ped_speed=1.22051 car_speed=14.05" />
    <testcase classname="pedestrian_crossing" name="run 288: ped_x=25.7003 ped_y=-3.94447 ped_orient=89.2295 ped_speed=1.29534 car_speed=9.43183" />
    <testcase classname="pedestrian_crossing" name="run 289: ped_x=43.2701 ped_y=-8.13971 ped_orient=89.5817 ped_speed=1.31906 car_speed=14.0423" />
    <testcase classname="pedestrian_crossing" name="run 290: ped_x=51.6131 ped_y=-4.91556 ped_orient=77.7778 ped_speed=1.47598 car_speed=10.4763" />
    <testcase classname="pedestrian_crossing" name="run 291: ped_x=39.2368 ped_y=-5.09251 ped_orient=91.7858 ped_speed=1.58763 car_speed=18.1763">
      <failure message="margin=-0.985625 impact_speed=3.9219">min_dist=1.01499 min_ttc=0 min_dist_awa=1.22254 margin=-0.985625 detection=1 collision=1 impact_speed=3.9219 reported_ttc=0 warning_time=2.59118 braked=1 false_alarm=0 avoidable=1
closecall replay estimate 291</failure>
    </testcase>
    <testcase classname="pedestrian_crossing" name="run 292: ped_x=54.4171 ped_y=-6.37577 ped_orient=88.2863 ped_speed=1.24713 car_speed=17.6967" />
    <testcase classname="pedestrian_crossing" name="run 293: ped_x=50.3469 ped_y=-6.36237 ped_orient=90.1576 ped_speed=1.56598 car_speed=18.086" />
    <testcase classname="pedestrian_crossing" name="run 294: ped_x=52.5269 ped_y=-6.75381 ped_orient=102.527 ped_speed=1.5932 car_speed=18.475" />
    <testcase classname="pedestrian_crossing" name="run 295: ped_x=26.2853 ped_y=-5.7404 ped_orient=70.5259 ped_speed=2.08769 car_speed=14.42" />
    <testcase classname="pedestrian_crossing" name="run 296: ped_x=42.9252 ped_y=-5.06335 ped_orient=118.287 ped_speed=1.81066 car_speed=17.7759" />
    <testcase classname="pedestrian_crossing" name="run 297: ped_x=57.3699 ped_y=-7.33249 ped_orient=97.3876 ped_speed=1.66443 car_speed=16.3209" />
    <testcase classname="pedestrian_crossing" name="run 298: ped_x=35.6123 ped_y=-6.29316 ped_orient=91.946 ped_speed=1.46704 car_speed=12.3228" />
    <testcase classname="pedestrian_crossing" name="run 299: ped_x=61.1564 ped_y=-11.8531 ped_orient=73.3329 ped_speed=1.67018 car_speed=11.1181" />
    <system-out>Finished: 300 runs, 27 failures, 0 errors, 7 false alarms.
Failure probability: 0.0199 (95 % interval 0.0131 to 0.0302).
It comes from real runs, drawn with known probabilities and weighted to be unbiased.
Most likely failure: ped_x 41.08, ped_y -6.911, ped_orient 92.87, ped_speed 1.422, car_speed 11.56.
The probability is per encounter drawn from the given distributions, not per hour or kilometre.
It assumes that the inputs are independent of each other.
The ranges cut off 4.93 % of the distributions' mass; the figure is for the rest.
It assumes that no failure region remains undiscovered.
With perfect perception: 23 avoided, 4 not.
A run fails on contact while the car moves.</system-out>
  </testsuite>
</testsuites>
