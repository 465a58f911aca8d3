# A four-finger hand that wraps its object. Each finger has a force sensor on its tip and one on
# its middle link, with z out of the pad. The palm has none. Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: palm
    unsensed_contacts: true   # The palm pushes too, so the sensed forces are not the load
    min_contacts: 3
    settle_time: 0.3          # The links touch one after another

    # No grasp is STABLE until the load is known. Set this, or publish on ~/object.
    # object: {mass: 0.4, com: [0.04, 0.0, 0.0]}

    sources:
      thumb_tip: {type: force, topic: /thumb/tip/force, force_on: object, mu: 0.7}
      thumb_link: {type: force, topic: /thumb/link/force, force_on: object, mu: 0.7}
      index_tip: {type: force, topic: /index/tip/force, force_on: object, mu: 0.7}
      index_link: {type: force, topic: /index/link/force, force_on: object, mu: 0.7}
      middle_tip: {type: force, topic: /middle/tip/force, force_on: object, mu: 0.7}
      middle_link: {type: force, topic: /middle/link/force, force_on: object, mu: 0.7}
      ring_tip: {type: force, topic: /ring/tip/force, force_on: object, mu: 0.7}
      ring_link: {type: force, topic: /ring/link/force, force_on: object, mu: 0.7}
