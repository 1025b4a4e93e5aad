version: "3.1"
session_config: {session_expiration_time: 0}
intents: [greet, affirm, deny, inform, balance, transfer, freeze, break_down, repeat, faq]
entities: [payee, amount-of-money, tier]
slots:
  payee:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_entity, entity: payee}
      - type: from_text
        intent: inform
        conditions: [{active_loop: transfer_form, requested_slot: payee}]
  amount:
    type: any
    mappings: [{type: from_entity, entity: amount-of-money}]
  sure:
    type: bool
    influence_conversation: false
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: freeze_form}]}
      - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: freeze_form}]}
  tier:
    type: categorical
    values: [gold, plain]
    mappings: [{type: from_entity, entity: tier}]
forms:
  transfer_form: {required_slots: [payee, amount]}
  freeze_form: {required_slots: [sure]}
actions: [action_balance, action_transfer, action_break_down, action_repeat, validate_transfer_form]
responses:
  utter_greet:
    - text: Welcome back, gold member.
      condition: [{type: slot, name: tier, value: Gold}]
    - text: Welcome.
      buttons: [{title: I am gold, payload: '/greet{{"tier": "gold"}}'}]
  utter_ask_payee: [text: Who gets the money?]
  utter_ask_transfer_form_amount: [text: "How much for {payee}?"]
  utter_ask_sure: [text: Freeze the card?]
  utter_ask_switch: [text: Drop the transfer and freeze the card?]
  utter_balance: [text: "You have ${total}."]
  utter_frozen: [text: The card is frozen.]
  utter_left_alone: [text: The card still works.]
  utter_faq/hours: [text: We never close.]
  utter_faq/fees: [text: There are no fees., {text: No fees over HTTP., channel: rest}]
