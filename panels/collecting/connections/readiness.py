"""What would keep a connection from collecting. Nothing here sends anything."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from panels.audits.models import Audit, Product
from panels.collecting.adapters.failures import BadKey
from panels.collecting.connections import endpoints
from panels.collecting.connections.keys import key_of
from panels.collecting.models import Connection


class Lack(NamedTuple):
    """It `blocks` the freeze if it could not be mended afterwards."""

    message: str
    blocks: bool = False


def lacks_of(audit: Audit) -> Iterator[Lack]:
    for product in audit.products.filter(arrival=Product.Arrival.CONNECTION, connection=None):
        message = _("Choose the model that answers for %(product)s.")
        yield Lack(message % {"product": product}, blocks=True)
    for connection in audit.connections.select_related("product"):
        for lack in lacks_in(connection):
            yield lack._replace(message=f"{connection}: {lack.message}")


def lacks_in(connection: Connection) -> Iterator[Lack]:
    if connection.product and connection.product.arrival != Product.Arrival.CONNECTION:
        yield Lack(_("Its answers do not come through its API. Remove its connection."), True)
        return
    choice = connection.choice_in()
    try:
        key_of(connection, choice.provider)
    except BadKey as failure:
        yield Lack(failure.describe(_))
    if endpoints.lacks_agreement(connection, choice):
        yield Lack(_(endpoints.NOT_AGREED))
    if endpoints.lacks_consent(connection):
        yield Lack(_(endpoints.NO_CONSENT), blocks=True)
    if endpoints.price_for(connection, choice) is None:
        yield Lack(_("No price is known for this model. A spending cap needs one."))
