"""What each RPC means: its role, lane and handler. It knows no gRPC."""
