version: "3.1"
nlu:
  - intent: greet
    examples: |
      - hello
  - intent: inform
    examples: |
      - [Ada](payee)
      - to [Bob](payee)
      - $20
  - intent: balance
    examples: |
      - what is my balance
      - how much money do I have
  - intent: transfer
    examples: |
      - I want to transfer money
      - send $5 to [Ada](payee)
      - pay [Bob](payee) $40
  - intent: freeze
    examples: |
      - freeze my card
      - I lost my card
  - intent: faq/hours
    examples: |
      - when are you open
      - opening hours
  - intent: faq/fees
    examples:
      - text: do you charge fees
      - text: what does an account cost
