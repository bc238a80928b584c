import { loadBuiltin } from 'gyre:boot/loader';
import { defineLazyExports } from 'gyre:internal/properties';

const { isByteStream, isReadableStream, isWritableStream, transformStreamOf, ...web } = loadBuiltin(
  'gyre:web_streams/classes',
);

defineLazyExports(web, {
  'gyre:web_streams/compression': ['CompressionStream', 'DecompressionStream'],
  'gyre:web_streams/tee': ['ReadableStreamTee'],
  'gyre:web_streams/text': ['TextEncoderStream', 'TextDecoderStream'],
});

export default web;
