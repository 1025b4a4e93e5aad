version: "3.1"

nlu:
  - intent: book_appointment
    examples: |
      - book an appointment
      - I want to see a vet
      - can I book my dog in
      - I'd like an appointment for my cat on Friday
      - make a booking for my rabbit
      - schedule a check-up tomorrow
      - my pet needs to be seen this week
      - please book us in for a booster
      - I need a slot with the vet
      - arrange a visit to the clinic

  - lookup: species
    examples: |
      - dog
      - cat
      - rabbit

  - synonym: dog
    examples: |
      - puppy

  - synonym: cat
    examples: |
      - kitten
