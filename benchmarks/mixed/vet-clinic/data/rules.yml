version: "3.1"

rules:
  - rule: Start a booking
    steps:
      - intent: book_appointment
      - action: book_appointment_form
      - active_loop: book_appointment_form

  - rule: Finish a booking
    condition:
      - active_loop: book_appointment_form
    steps:
      - action: book_appointment_form
      - active_loop: null
      - action: utter_booked
