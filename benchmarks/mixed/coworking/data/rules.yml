version: "3.1"

rules:
  - rule: Start a booking
    steps:
      - intent: book_tour
      - action: book_tour_form
      - active_loop: book_tour_form

  - rule: Finish a booking
    condition:
      - active_loop: book_tour_form
    steps:
      - action: book_tour_form
      - active_loop: null
      - action: utter_booked
