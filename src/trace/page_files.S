// Links the files of src/trace/page into the binary, each as a C string.

  .macro text_file name, path
  .globl \name
  .hidden \name
\name:
  .incbin "\path"
  .byte 0
  .endm

  .section .rodata.gyre_page, "a"
  text_file gyre_page_html, PAGE_HTML
  text_file gyre_page_css, PAGE_CSS
  text_file gyre_page_js, PAGE_JS

  .section .note.GNU-stack, "", @progbits
