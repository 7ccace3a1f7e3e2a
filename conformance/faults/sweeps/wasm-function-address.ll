; The object needs a table of functions, although nothing calls through it.
target triple = "wasm32"

declare void @handler()

define ptr @get_handler() {
  ret ptr @handler
}
