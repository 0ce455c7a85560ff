import errno
import sys

import pytest

from fuzbai_app.network.rest import ports
from fuzbai_app.runtime.errors import FuzbaiError


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_a_port_that_is_taken_on_every_address_is_not_shared_on_loopback(monkeypatch, platform):
    def bind_as_there(listener, address):
        """Only the very same address is refused."""
        if address == (ports.EVERYWHERE, 23336):
            raise OSError(errno.EADDRINUSE, "in use")
        if address[0] == ports.LOOPBACK:
            listener.bind((ports.LOOPBACK, 0))

    with monkeypatch.context() as patch, pytest.raises(FuzbaiError, match="Port 23336 is taken"):
        patch.setattr(sys, "platform", platform)
        patch.setattr(ports, "_bind", bind_as_there)
        ports.listen(ports.LOOPBACK, 23336)
