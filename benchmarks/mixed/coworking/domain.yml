version: "3.1"

slots:
  workspace:
    type: categorical
    values: [hot desk, fixed desk, private office]
    mappings:
      - type: from_entity
        entity: workspace

forms:
  book_tour_form:
    required_slots: [workspace, date, name, email]

responses:
  utter_ask_workspace:
    - text: What kind of workspace would you like to see?
  utter_ask_date:
    - text: Which day suits you for the tour?
  utter_ask_name:
    - text: Who should reception expect?
  utter_ask_email:
    - text: Which e-mail address should the invitation go to?
  utter_booked:
    - text: Thank you, {name}. I have asked for a {workspace} tour on {date}. We will write to {email} to confirm.
