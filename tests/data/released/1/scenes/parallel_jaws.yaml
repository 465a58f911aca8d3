# Two soft pads hold a box whose centre of mass is 10 mm off the grip axis, so the pads must
# resist its twist as well as its weight.
bodies:
  - {name: box, mass: 0.5, com: [0, 0.01, 0]}
contacts:
  - &pad
    name: left
    position: [-0.02, 0, 0]
    normal: [1, 0, 0]
    tangent: [0, 0, 1]
    mu: 0.6
    torsion: 0.004
    max_force: 20
  - <<: *pad
    name: right
    position: [0.02, 0, 0]
    normal: [-1, 0, 0]
