# A tilted 10 mm peg touches both walls of its hole. Each contact lies in the other's friction
# cone while the depth between them is under mu x diameter = 3 mm. That is force closure: the peg
# is wedged, and no push frees it. Change the depth to 0.004 and it is free again.
contacts:
  - {name: tip, position: [-0.005, 0], normal: [1, 0], mu: 0.3}
  - {name: rim, position: [0.005, 0.002], normal: [-1, 0], mu: 0.3}
