// Must compile against the installed package's types.

import {Browser, type Receipt} from 'ace-browser';

await using browser = await Browser.launch({viewport: [900, 700], headers: {'X-Team': 'blue'}});
const page = await browser.open('https://shop.example/');
const receipt: Receipt = await page.do('input Search lamp', {action: 'click', name: 'Go'});
export const isVerified: boolean = receipt.steps[0]?.postcondition === 'verified';
// @ts-expect-error There is no such action.
await page.do({action: 'tap'});
