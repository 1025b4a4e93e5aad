version: "3.1"

rules:
  - rule: Start a booking
    steps:
      - intent: book_service
      - action: book_service_form
      - active_loop: book_service_form

  - rule: Finish a booking
    condition:
      - active_loop: book_service_form
    steps:
      - action: book_service_form
      - active_loop: null
      - action: utter_booked
