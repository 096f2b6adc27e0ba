"""The first migration is released, so it never changes. It knows this app as `geo1000.workflow`."""

import sys

import geo1000.webhooks.models

vars(geo1000)["workflow"] = sys.modules["geo1000.workflow"] = geo1000.webhooks
sys.modules["geo1000.workflow.models"] = geo1000.webhooks.models
