# A four-finger hand whose fingertips each publish their resultant force as a Vector3Stamped, as
# PaXini's do. Each message's frame is at the pad, with z out of it. Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: palm
    sources:
      # These sensors measure no torque, so torsion is left at 0. Force closure then needs three fingers.
      thumb: {type: force, topic: /thumb/force, force_on: object, mu: 0.7}
      index: {type: force, topic: /index/force, force_on: object, mu: 0.7}
      middle: {type: force, topic: /middle/force, force_on: object, mu: 0.7}
      ring: {type: force, topic: /ring/force, force_on: object, mu: 0.7}
