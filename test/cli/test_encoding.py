"""Where gyre follows the Encoding Standard and Node does not."""

from harness import GyreTest


class Iso2022JpTest(GyreTest):
    def test_whole_and_byte_by_byte(self):
        cases = {
            "61 1b2442 467c 4b5c 1b2842 62": "a日本b",
            "1b284a 5c 7e 1b2849 31 0d": "¥‾ｱ\ufffd",
            "1b24": "\ufffd$",
            "1b2841 62": "\ufffd(Ab",
            "1b2842 1b2842 61": "\ufffda",
            "1b2442 46 1b2842 61": "\ufffda",
            "1b2442 46 0a 7521 46": "\ufffd\ufffd\ufffd",
        }
        source = """for (const hex of process.argv.slice(2)) {
            const bytes = Uint8Array.fromHex(hex.replaceAll(' ', ''));
            const decoder = new TextDecoder('iso-2022-jp');
            const parts = [...bytes].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
            console.log(parts.join('') + decoder.decode(), decoder.decode(bytes));
        }"""
        run = self.gyre(self.write("decode.cjs", source), *cases)
        self.assertEqual(run.stdout.splitlines(), [f"{text} {text}" for text in cases.values()])
