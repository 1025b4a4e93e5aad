stories:
  - story: a transfer
    steps:
      - user: I want to transfer money
        intent: transfer
      - action: transfer_form
      - active_loop: transfer_form
      - user: to [Bob](payee)
        intent: inform
      - action: transfer_form
      - slot_was_set: [payee: Bob]
      - user: $20
        intent: inform
      - action: transfer_form
      - active_loop: null
      - action: action_transfer
