version: "3.1"

nlu:
  - intent: book_tour
    examples: |
      - book a tour
      - I'd like to come and look around
      - can I arrange a viewing
      - schedule a tour for Thursday
      - I want to view a private office
      - could someone show me the hot desk area
      - sign me up for a tour tomorrow
      - set up a visit to see the space
      - we would like to see the building next week
      - arrange a walk-through for my team

  - lookup: workspace
    examples: |
      - hot desk
      - fixed desk
      - private office

  - synonym: fixed desk
    examples: |
      - dedicated desk
      - permanent desk
