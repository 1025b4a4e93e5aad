version: "3.1"

slots:
  species:
    type: categorical
    values: [dog, cat, rabbit, other]
    mappings:
      - type: from_entity
        entity: species

forms:
  book_appointment_form:
    required_slots: [species, date, name, phone]

responses:
  utter_ask_species:
    - text: What kind of animal is the appointment for?
  utter_ask_date:
    - text: Which day would you like to come in?
  utter_ask_name:
    - text: What is the owner's name?
  utter_ask_phone:
    - text: What number can reception reach you on?
  utter_booked:
    - text: Thank you, {name}. I have asked for an appointment on {date}. Reception will ring {phone} to confirm.
