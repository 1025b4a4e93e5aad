"""Stand-ins for the custom actions of Rasa's financial demo. Run by benchmarks/financial_demo.py."""

from rasa_sdk import Action
from rasa_sdk.events import SlotSet


def action(name):
    """Register a function of the dispatcher and the tracker as an action."""

    def register(function):
        def run(_self, dispatcher, tracker, _domain):
            return function(dispatcher, tracker) or []

        globals()[name] = type(name, (Action,), {"name": lambda _self: name, "run": run, "__module__": __name__})
        return function

    return register


def emptied(*names):
    return [SlotSet(name, None) for name in ("AA_CONTINUE_FORM", "zz_confirm_form", "amount-of-money", *names)]


@action("action_session_start")
def start(_dispatcher, _tracker):
    return [{"event": "session_started"}]


@action("validate_cc_payment_form")
@action("validate_transfer_money_form")
def validate(_dispatcher, tracker):
    is_new = tracker.get_slot("AA_CONTINUE_FORM") is None
    return [SlotSet("AA_CONTINUE_FORM", "yes"), SlotSet("time_formatted", tracker.get_slot("time"))][not is_new :]


@action("action_show_balance")
def balance(dispatcher, _tracker):
    dispatcher.utter_message(response="utter_account_balance", init_account_balance="900.00")


@action("action_transfer_money")
def transfer(dispatcher, tracker):
    confirmed = tracker.get_slot("zz_confirm_form") == "yes"
    dispatcher.utter_message(response="utter_transfer_complete" if confirmed else "utter_transfer_cancelled")
    return emptied("PERSON")


@action("action_pay_cc")
def pay(dispatcher, tracker):
    confirmed = tracker.get_slot("zz_confirm_form") == "yes"
    dispatcher.utter_message(response="utter_cc_pay_scheduled" if confirmed else "utter_cc_pay_cancelled")
    return emptied("credit_card", "time")


@action("action_switch_forms_ask")
def ask_to_switch(dispatcher, tracker):
    dispatcher.utter_message("Switch to that instead?")
    wanted = {"pay_cc": "cc_payment_form", "transfer_money": "transfer_money_form"}
    return [SlotSet("next_form_name", wanted[tracker.latest_message["intent"]["name"]])]


@action("action_switch_forms_affirm")
def switch(_dispatcher, tracker):
    return [SlotSet("previous_form_name", tracker.active_loop["name"]), SlotSet("next_form_name", None)]


@action("action_switch_forms_deny")
def stay(_dispatcher, _tracker):
    return [SlotSet("next_form_name", None)]


@action("action_switch_back_ask")
def ask_to_go_back(dispatcher, _tracker):
    dispatcher.utter_message("Go back to what you were doing?")
    return [SlotSet("previous_form_name", None)]
