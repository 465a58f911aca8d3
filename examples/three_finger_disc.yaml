# Three fingers around a disc of 40 mm radius, in the plane. Friction makes it force closure;
# without friction the disc spins. With no `bodies`, only closure is analysed.
contacts:
  - {name: thumb, position: [0.04, 0], normal: [-1, 0], mu: 0.5}
  - {name: index, position: [-0.02, 0.034641016151377546], normal: [0.5, -0.8660254037844386], mu: 0.5}
  - {name: middle, position: [-0.02, -0.034641016151377546], normal: [0.5, 0.8660254037844386], mu: 0.5}
