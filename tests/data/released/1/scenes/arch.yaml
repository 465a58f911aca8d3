# A semicircular arch of seven 10 kg blocks, 1 m in radius and 0.2 m thick, without mortar.
# Each joint is two contacts, at its inner and outer edge. Add `--accelerate 1,0` for the
# ground acceleration that brings it down.
bodies:
  - {name: block 1, mass: 10, com: [0.96999, 0.22139]}
  - {name: block 2, mass: 10, com: [0.77787, 0.62033]}
  - {name: block 3, mass: 10, com: [0.43169, 0.8964]}
  - {name: block 4, mass: 10, com: [0, 0.99493]}
  - {name: block 5, mass: 10, com: [-0.43169, 0.8964]}
  - {name: block 6, mass: 10, com: [-0.77787, 0.62033]}
  - {name: block 7, mass: 10, com: [-0.96999, 0.22139]}
contacts:
  - {position: [0.9, 0], normal: [0, 1], mu: 0.6, body: block 1}
  - {position: [1.1, 0], normal: [0, 1], mu: 0.6, body: block 1}
  - {position: [0.81087, 0.3905], normal: [-0.43388, 0.90097], mu: 0.6, body: block 2, against: block 1}
  - {position: [0.99107, 0.47727], normal: [-0.43388, 0.90097], mu: 0.6, body: block 2, against: block 1}
  - {position: [0.56114, 0.70365], normal: [-0.78183, 0.62349], mu: 0.6, body: block 3, against: block 2}
  - {position: [0.68584, 0.86001], normal: [-0.78183, 0.62349], mu: 0.6, body: block 3, against: block 2}
  - {position: [0.20027, 0.87744], normal: [-0.97493, 0.22252], mu: 0.6, body: block 4, against: block 3}
  - {position: [0.24477, 1.07242], normal: [-0.97493, 0.22252], mu: 0.6, body: block 4, against: block 3}
  - {position: [-0.20027, 0.87744], normal: [-0.97493, -0.22252], mu: 0.6, body: block 5, against: block 4}
  - {position: [-0.24477, 1.07242], normal: [-0.97493, -0.22252], mu: 0.6, body: block 5, against: block 4}
  - {position: [-0.56114, 0.70365], normal: [-0.78183, -0.62349], mu: 0.6, body: block 6, against: block 5}
  - {position: [-0.68584, 0.86001], normal: [-0.78183, -0.62349], mu: 0.6, body: block 6, against: block 5}
  - {position: [-0.81087, 0.3905], normal: [-0.43388, -0.90097], mu: 0.6, body: block 7, against: block 6}
  - {position: [-0.99107, 0.47727], normal: [-0.43388, -0.90097], mu: 0.6, body: block 7, against: block 6}
  - {position: [-0.9, 0], normal: [0, 1], mu: 0.6, body: block 7}
  - {position: [-1.1, 0], normal: [0, 1], mu: 0.6, body: block 7}
