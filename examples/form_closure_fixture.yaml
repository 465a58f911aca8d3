# A 3-2-1 fixture for a 100 x 60 x 40 mm block: six frictionless locators, and one clamp on the
# chamfer of the far corner that pushes the block onto all of them. Seven contacts are the fewest
# that give form closure in space.
contacts:
  - {name: base 1, position: [0.01, 0.01, 0], normal: [0, 0, 1], mu: 0}
  - {name: base 2, position: [0.09, 0.01, 0], normal: [0, 0, 1], mu: 0}
  - {name: base 3, position: [0.05, 0.05, 0], normal: [0, 0, 1], mu: 0}
  - {name: side 1, position: [0.01, 0, 0.02], normal: [0, 1, 0], mu: 0}
  - {name: side 2, position: [0.09, 0, 0.02], normal: [0, 1, 0], mu: 0}
  - {name: end, position: [0, 0.03, 0.02], normal: [1, 0, 0], mu: 0}
  - {name: clamp, position: [0.1, 0.06, 0.04], normal: [-5, -3, -2], mu: 0}
