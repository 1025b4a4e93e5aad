version: "3.1"

nlu:
  - intent: book_service
    examples: |
      - book a service
      - I want to book a repair
      - I'd like to book a full service for Friday
      - can I book my bike in
      - book me in for a safety check
      - make an appointment with the workshop
      - I need to get my bike fixed
      - schedule a puncture repair tomorrow

  - lookup: service
    examples: |
      - safety check
      - full service
      - puncture repair

  - synonym: puncture repair
    examples: |
      - puncture
      - flat tyre
      - flat tire
