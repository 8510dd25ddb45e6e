"""The `gitcontribute` command. It reads and syncs only through the SDK.

The SDK's clients and views load gRPC, which `--help` should not wait for. So modules here import them lazily, or for
type checking only where a dataclass would evaluate the annotation. Its enums and errors load nothing.
"""
