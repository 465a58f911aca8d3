"""The MuJoCo model of a pick: arm, wrist sensor, object, table and obstacle. It has no pads."""

import mujoco
from draw import Hand, Pick
from plan import GRAVITY, LIFT, SINK, STEP

WRIST_DISTANCE = 0.15  # From the pads back to the wrist sensor
HAND_COM_DISTANCE = 0.09  # And back to the hand's centre of mass
# Type, axis and inertia of the arm's joints, in the order of a plan's columns.
JOINTS = (
    ("slide", "1 0 0", 50),
    ("slide", "0 1 0", 50),
    ("slide", "0 0 1", 50),
    ("hinge", "1 0 0", 3),
    ("hinge", "0 0 1", 3),
)
# For each unit of inertia: a servo of 14 Hz with a damping ratio of 0.7.
SERVO_STIFFNESS = 8000
SERVO_DAMPING = 130


def build_model(hand: Hand, pick: Pick, mass: float) -> mujoco.MjModel:
    half_x, half_y, half_z = pick.half_size
    rest = half_z - SINK
    # Any less inertia would need a shorter step.
    inertia = mass * max(half_x, 0.5 * half_y, 0.8 * half_z) ** 2
    # Lets the box's four corners sink by SINK, at the impedance of 0.1 below.
    table_stiffness = 0.9 * GRAVITY / 4 / SINK
    joints = ""
    servos = ""
    for index, (kind, axis, armature) in enumerate(JOINTS):
        joints += f"""<joint name="j{index}" type="{kind}" axis="{axis}" armature="{armature}"
                             damping="{SERVO_DAMPING * armature}"/>"""
        servos += f'<position joint="j{index}" kp="{SERVO_STIFFNESS * armature}"/>'
    obstacle = ""
    if pick.task == "collide":
        obstacle = f"""<geom type="capsule" size="0.01 0.2" zaxis="1 0 0"
                             pos="0 0.15 {rest + LIFT}" solref="0.005 1"/>"""
    return mujoco.MjModel.from_xml_string(f"""
      <mujoco>
        <option timestep="{STEP}" cone="elliptic" impratio="20" integrator="implicitfast"/>
        <default><geom friction="0.3"/></default>
        <worldbody>
          <geom type="plane" size="2 2 0.1" priority="1" solref="{-table_stiffness} -40"
                solimp="0.1 0.1 0.001"/>
          {obstacle}
          <body name="other" mocap="true"/>
          <body name="arm" gravcomp="1">
            {joints}
            <inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
            <body name="hand" gravcomp="1">
              <site name="wrist" pos="0 0 {-WRIST_DISTANCE}"/>
              <inertial pos="0 0 {-HAND_COM_DISTANCE}" mass="{hand.size.hand_mass}"
                        diaginertia="0.002 0.002 0.001"/>
            </body>
          </body>
          <body name="object" pos="0 {1 if pick.task == "miss" else 0} {rest}">
            <freejoint/>
            <inertial pos="0 {pick.offset} 0" mass="{mass}"
                      diaginertia="{inertia} {inertia} {inertia}"/>
            <geom type="box" size="{half_x} {half_y} {half_z}"/>
          </body>
        </worldbody>
        <equality>
          <weld body1="other" body2="object" relpose="0 0 0 1 0 0 0" active="false"
                solref="0.01 1"/>
        </equality>
        <actuator>{servos}</actuator>
        <sensor><force site="wrist"/><torque site="wrist"/></sensor>
      </mujoco>""")
