import htm from 'htm';
import {createElement} from 'react';

export {useEffect, useState} from 'react';
export {createRoot} from 'react-dom/client';
export const html = htm.bind(createElement);
