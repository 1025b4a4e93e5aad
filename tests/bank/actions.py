from rasa_sdk import Action, FormValidationAction
from rasa_sdk.events import SlotSet


class Balance(Action):
    def name(self):
        return "action_balance"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message(response="utter_balance", total=100)
        return []


class Transfer(Action):
    def name(self):
        return "action_transfer"

    def run(self, dispatcher, tracker, domain):
        key = tracker.latest_message["metadata"]["idempotency_key"]
        dispatcher.utter_message(f"Sent {tracker.get_slot('amount')} to {tracker.get_slot('payee')}, reference {key}")
        return [SlotSet("amount", None), SlotSet("payee", None)]


class Repeat(Action):
    def name(self):
        return "action_repeat"

    def run(self, dispatcher, tracker, domain):
        said = tracker.get_last_event_for("bot")
        name = said["metadata"].get("utter_action")
        dispatcher.utter_message(f"{tracker.get_latest_input_channel()}, {name}: {said['text']}")
        return []


class BreakDown(Action):
    def name(self):
        return "action_break_down"

    def run(self, dispatcher, tracker, domain):
        raise RuntimeError


class ValidateTransfer(FormValidationAction):
    def name(self):
        return "validate_transfer_form"

    def validate_payee(self, value, dispatcher, tracker, domain):
        if value.title() in ("Ada", "Bob"):
            return {"payee": value.title()}
        dispatcher.utter_message(f"I don't know {value}.")
        return {"payee": None}
