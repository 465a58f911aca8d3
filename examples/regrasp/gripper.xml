<mujoco model="parallel gripper">
  <!-- Elliptic cones with the no-slip pass: objects stick inside the cone instead of creeping. -->
  <option timestep="0.001" integrator="implicitfast" cone="elliptic" impratio="10" noslip_iterations="5"/>
  <default>
    <geom contype="0" conaffinity="0"/>
    <default class="pad">
      <geom type="sphere" size="0.01" mass="0.001" rgba="0.2 0.2 0.2 1"/>
    </default>
    <default class="finger">
      <joint type="slide" range="0 0.025" damping="100" armature="0.5"/>
      <geom type="box" size="0.008 0.004 0.05" mass="0.05"/>
      <general dyntype="filter" dynprm="0.02"/>
    </default>
  </default>
  <worldbody>
    <light pos="0 -1 1" dir="0 1 -1"/>
    <geom name="table" type="plane" size="0.4 0.4 0.01" contype="1" conaffinity="1"/>
    <body name="bar" pos="0 0 0.03" simple="false">
      <freejoint name="bar"/>
      <inertial pos="0 0 0" mass="0.3" diaginertia="0.0002 0.002 0.002"/>
      <geom name="bar" type="box" size="0.15 0.02 0.03" contype="1" conaffinity="1" rgba="0.9 0.6 0 1"/>
    </body>
    <body name="palm" pos="0 0 0.13" gravcomp="1">
      <joint name="arm_x" type="slide" axis="1 0 0" damping="400"/>
      <joint name="arm_z" type="slide" axis="0 0 1" damping="400"/>
      <geom type="box" size="0.02 0.05 0.01" mass="2"/>
      <body name="left_finger" pos="0 -0.04 0" gravcomp="1">
        <joint name="finger_joint" class="finger" axis="0 1 0"/>
        <geom class="finger" pos="0 -0.004 -0.055"/>
        <body name="left_pad" pos="0 0 -0.1">
          <geom name="left_pad" class="pad"/>
          <site name="left" pos="0 0.01 0" zaxis="0 1 0"/>
        </body>
      </body>
      <body name="right_finger" pos="0 0.04 0" gravcomp="1">
        <joint name="mirrored_joint" class="finger" axis="0 -1 0"/>
        <geom class="finger" pos="0 0.004 -0.055"/>
        <body name="right_pad" pos="0 0 -0.1">
          <geom name="right_pad" class="pad"/>
          <site name="right" pos="0 -0.01 0" zaxis="0 -1 0"/>
        </body>
      </body>
    </body>
  </worldbody>
  <contact>
    <!-- condim 4: sliding and torsional friction. Each trial sets the coefficients. -->
    <pair geom1="left_pad" geom2="bar" condim="4" solref="0.008 1" solimp="0.95 0.99 0.001"/>
    <pair geom1="right_pad" geom2="bar" condim="4" solref="0.008 1" solimp="0.95 0.99 0.001"/>
  </contact>
  <equality>
    <joint joint1="finger_joint" joint2="mirrored_joint" solref="0.004 1"/>
  </equality>
  <actuator>
    <position name="arm_x" joint="arm_x" kp="20000"/>
    <position name="arm_z" joint="arm_z" kp="20000"/>
    <general name="left" class="finger" joint="finger_joint"/>
    <general name="right" class="finger" joint="mirrored_joint"/>
  </actuator>
  <sensor>
    <force name="left_force" site="left"/>
    <torque name="left_torque" site="left"/>
    <force name="right_force" site="right"/>
    <torque name="right_torque" site="right"/>
  </sensor>
</mujoco>
