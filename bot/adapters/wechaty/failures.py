"""gRPC's errors as the contract's. A gateway's own texts can quote the token or a message, so none is passed on."""

import ssl

from grpclib.const import Status
from grpclib.exceptions import GRPCError, ProtocolError, StreamTerminatedError
from h2.exceptions import H2Error

from bot.adapters.contract import Misconfigured, Unavailable

CALL_ERRORS = (GRPCError, StreamTerminatedError, ProtocolError, H2Error, OSError)


class Refused(Unavailable):
    """The gateway is there, but its puppet failed. Puppets do not say whether trying again can help."""


def as_unavailable(error: Exception) -> Unavailable:
    match error:
        case GRPCError(status=Status.ALREADY_EXISTS):
            return Unavailable("another program is listening to the Wechaty gateway, which serves only one")
        case GRPCError():
            return Refused(f"the Wechaty gateway answered {error.status.name}")
        case TimeoutError():
            return Unavailable("the Wechaty gateway did not answer in time")
        case StreamTerminatedError() | ConnectionResetError():
            return Unavailable("the Wechaty gateway hung up; if it always does, check TINGKE_WECHATY_TLS")
        case _:
            return Unavailable(f"cannot reach the gateway at TINGKE_WECHATY_ENDPOINT ({type(error).__name__})")


def as_misconfigured(error: Exception) -> Misconfigured | None:
    """Returns the wrong setting that an error shows, if it shows one."""
    match error:
        case GRPCError(status=Status.UNAUTHENTICATED):
            return Misconfigured("the Wechaty gateway does not accept TINGKE_WECHATY_TOKEN")
        case GRPCError(status=Status.UNIMPLEMENTED):
            return Misconfigured("the server at TINGKE_WECHATY_ENDPOINT is not a Wechaty gateway")
        case ssl.SSLCertVerificationError():
            return Misconfigured(
                "the Wechaty gateway's certificate must be vouched for by TINGKE_WECHATY_CA, and name the host in "
                f"TINGKE_WECHATY_ENDPOINT: {error.verify_message}"
            )
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            return Misconfigured("TINGKE_WECHATY_TLS is on, but the Wechaty gateway does not speak TLS")
        case _:
            return None
