version: v2
clean: true
inputs:
  - directory: ../../protos
  - proto_file: node_modules/google-proto-files/google/rpc/error_details.proto # for ErrorInfo
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: gen
    # Node runs TypeScript only without enums, so the generated code is JavaScript with declarations.
    opt: [target=js+dts, import_extension=js]
