// Links the output of make_image into the binary.

  .section .rodata.gyre_image, "a"
  .balign 64
  .globl gyre_image_begin, gyre_image_end
  .hidden gyre_image_begin, gyre_image_end
gyre_image_begin:
  .incbin IMAGE_FILE
gyre_image_end:

  .section .note.GNU-stack, "", @progbits
