version: "3.1"
rules:
  - {rule: greet, steps: [intent: greet, action: utter_greet]}
  - {rule: faq, steps: [intent: faq, action: utter_faq]}
  - {rule: balance, steps: [intent: balance, action: action_balance]}
  - {rule: failure, steps: [intent: break_down, action: action_break_down]}
  - {rule: repeat, steps: [intent: repeat, action: action_repeat]}
  - {rule: transfer, steps: [intent: transfer, action: transfer_form, active_loop: transfer_form]}
  - rule: send
    condition: [active_loop: transfer_form]
    steps: [action: transfer_form, active_loop: null, action: action_transfer]
  - rule: freeze
    condition: [active_loop: null]
    steps: [intent: freeze, action: freeze_form, active_loop: freeze_form]
  - rule: frozen
    condition: [active_loop: freeze_form]
    steps: [action: freeze_form, active_loop: null, action: utter_frozen]
stories:
  - story: freeze during a transfer
    steps: [intent: transfer, action: transfer_form, active_loop: transfer_form, intent: freeze, action: utter_ask_switch, checkpoint: asked]
  - story: switch
    steps: [checkpoint: asked, intent: affirm, action: action_deactivate_loop, active_loop: null, action: utter_frozen]
  - story: stay
    steps: [checkpoint: asked, intent: deny, action: utter_left_alone, action: transfer_form, active_loop: transfer_form]
