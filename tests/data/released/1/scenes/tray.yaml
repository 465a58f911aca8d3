# What config/tray.yaml carries: a flat box that would slide, and a tall carton that would tip.
bodies:
  - {name: box, mass: 0.4, com: [-0.08, 0, 0.02]}
  - {name: carton, mass: 1.0, com: [0.08, 0, 0.1]}
contacts:
  - {name: box_1, body: box, position: [-0.12, -0.04, 0], normal: [0, 0, 1], mu: 0.3}
  - {name: box_2, body: box, position: [-0.04, -0.04, 0], normal: [0, 0, 1], mu: 0.3}
  - {name: box_3, body: box, position: [-0.04, 0.04, 0], normal: [0, 0, 1], mu: 0.3}
  - {name: box_4, body: box, position: [-0.12, 0.04, 0], normal: [0, 0, 1], mu: 0.3}
  - {name: carton_1, body: carton, position: [0.04, -0.02, 0], normal: [0, 0, 1], mu: 0.5}
  - {name: carton_2, body: carton, position: [0.12, -0.02, 0], normal: [0, 0, 1], mu: 0.5}
  - {name: carton_3, body: carton, position: [0.12, 0.02, 0], normal: [0, 0, 1], mu: 0.5}
  - {name: carton_4, body: carton, position: [0.04, 0.02, 0], normal: [0, 0, 1], mu: 0.5}
