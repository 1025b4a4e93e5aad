version: "3.1"

slots:
  service:
    type: categorical
    values: [safety check, full service, puncture repair]
    mappings:
      - type: from_entity
        entity: service

forms:
  book_service_form:
    required_slots: [service, date, name, phone]

responses:
  utter_ask_service:
    - text: What does the bike need?
  utter_ask_date:
    - text: Which day would you like to bring it in?
  utter_ask_name:
    - text: What name should I put on the booking?
  utter_ask_phone:
    - text: What number can the workshop reach you on?
  utter_booked:
    - text: Thank you, {name}. I have asked for a {service} on {date}. The workshop will ring {phone} to confirm.
